/**
 * Timing a hold costs many times what an uncontended lock does. So the threads together earn one timing in this long
 * for each lock or table, in equal shares, and each can save up a burst. Once that is spent it skips a random number of
 * holds, which no rhythm in the program can follow, and the next one stands for them all.
 */
const EARNING_MS = 0.02;
const BURST = 2000;
const SKIP_BITS = 8;

/** Chooses which of one thread's uncontended holds of a lock, or of a table's locks, are timed. */
export class HoldSampler {
  /** The caller lowers it for each hold, and calls `take` at 0. */
  countdown = 1;
  /** How many holds the next sample stands for. */
  weight = 1;
  /** When the last sample began. */
  lastMs = 0;
  #credit = BURST;
  #random = 1;

  /** Notes a sample, and chooses the next. */
  take(nowMs: number, threads: number): void {
    this.#credit = Math.max(0, Math.min(BURST, this.#credit + (nowMs - this.lastMs) / (EARNING_MS * threads)) - 1);
    this.lastMs = nowMs;
    this.#random = (Math.imul(this.#random, 1664525) + 1013904223) | 0;
    this.weight = this.#credit > 0 ? 1 : 1 + (this.#random >>> (32 - SKIP_BITS));
    this.countdown = this.weight;
  }
}
