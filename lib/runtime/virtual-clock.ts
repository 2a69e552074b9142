// Discrete-event time: it stands still while code runs, and whoever schedules the threads moves it to a deadline.

/** Times are multiples of this, so that a start plus a timeout minus the start is never less than the timeout. */
const RESOLUTION_MS = 2 ** -10;
/** So many readings of a clock that hasn't moved mean that the reader is waiting for it to. */
const READINGS_PER_TICK = 16;
const LONGEST_TICK_MS = 2 ** 22;

/** The one clock of some threads that take turns. Only the thread that has the turn may use it. */
export class VirtualClock {
  readonly #time: Float64Array;
  readonly #resolutionMs: number;

  static allocate(): SharedArrayBuffer {
    return new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT);
  }

  /** `resolutionMs` must be a power of two. */
  constructor(buffer: SharedArrayBuffer, resolutionMs = RESOLUTION_MS) {
    this.#time = new Float64Array(buffer);
    this.#resolutionMs = resolutionMs;
  }

  get nowMs(): number {
    return this.#time[0] as number;
  }

  /** The time at which a duration that begins now will have passed. It is infinite if the duration is. */
  deadlineAfter(durationMs: number): number {
    return this.nowMs + Math.ceil(durationMs / this.#resolutionMs) * this.#resolutionMs;
  }

  /** Moves on to `timeMs`, unless that has passed. */
  advanceTo(timeMs: number): void {
    if (timeMs > this.nowMs) this.#time[0] = timeMs;
  }

  reset(): void {
    this.#time[0] = 0;
  }
}

/** What a thread has done between two readings of the clock: no operation, some that changed nothing, or real work. */
export type Between = 'nothing' | 'looks' | 'work';

/** Only a loop of looks is surely waiting. The others may be stamping records, so they move the clock more slowly. */
const PACES: Record<Between, { readonly weight: number; readonly growth: number }> = {
  looks: { weight: 1, growth: 2 },
  work: { weight: 2 ** -3, growth: 1.25 },
  nothing: { weight: 2 ** -6, growth: 1.25 },
};

/** One thread's readings of the clock. A thread that busy-waits on it moves it on, by ticks that grow. */
export class ClockReader {
  readonly #clock: VirtualClock;
  #lastMs = 0;
  #readings = 0;
  #tickMs = 1;

  constructor(clock: VirtualClock) {
    this.#clock = clock;
  }

  read(between: Between): number {
    const { nowMs } = this.#clock;
    const { weight, growth } = PACES[between];
    this.#readings = nowMs === this.#lastMs ? this.#readings + weight : 1;
    this.#lastMs = nowMs;
    if (this.#readings < READINGS_PER_TICK) return nowMs;
    this.#clock.advanceTo(this.#clock.deadlineAfter(this.#tickMs));
    this.#tickMs = Math.min(this.#tickMs * growth, LONGEST_TICK_MS);
    return this.#clock.nowMs;
  }
}
