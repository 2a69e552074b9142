/** So many readings of a clock that hasn't moved mean that the reader is waiting for it to. */
const READINGS_PER_TICK = 16;
const LONGEST_TICK_MS = 2 ** 22;
/** Times are multiples of this, so that a start plus a timeout minus the start is never less than the timeout. */
const RESOLUTION_MS = 2 ** -10;

/** Rounds a duration up to what the virtual clock can tell apart. */
export function toVirtualMs(durationMs: number): number {
  return Math.ceil(durationMs / RESOLUTION_MS) * RESOLUTION_MS;
}

/** Virtual time stands still while threads run. This lets one that keeps reading it move it on, by doubling ticks. */
export class ClockReader {
  #lastMs = 0;
  #readings = 0;
  #tickMs = 1;

  /** The time to report, given what the clock says. It is later if the clock must move. */
  read(clockMs: number): number {
    this.#readings = clockMs === this.#lastMs ? this.#readings + 1 : 1;
    this.#lastMs = clockMs;
    if (this.#readings < READINGS_PER_TICK) return clockMs;
    const laterMs = clockMs + this.#tickMs;
    this.#tickMs = Math.min(this.#tickMs * 2, LONGEST_TICK_MS);
    return laterMs;
  }
}
