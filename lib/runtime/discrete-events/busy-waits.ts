/*
 * Code takes no virtual time, so a thread that waits without blocking would stop the clock for good. These two classes
 * tell when it does. Either way the thread is charged as it would be on a core of its own: for the time until what it
 * waits for has happened, and nothing for the turns of its loop.
 */
import type { Target } from '../interception.js';

/** A loop that ends by itself within this many repeats, as one that spins before it sleeps, just runs to its end. */
const REPEATS = 1000;
/** The same, when the thread has gone back to a loop that it was just found spinning in. */
const REPEATS_AGAIN = 16;
/** The same, when all threads would otherwise be stuck. */
const LAST_REPEATS = 100_000;
const WORD_BYTES = 4;

/** Finds a loop that reads the same words again and again, and changes none. */
export class SpinDetector {
  /** The words that were read since the thread last changed anything, and whether more than once. */
  readonly #read = new Map<number, boolean>();
  #repeats = 0;
  /** The words of the loop that the thread was last found in, for as long as it repeats no others. */
  #loop: readonly number[] | undefined;

  /** Call it when the thread has changed something, or has blocked for another reason. */
  reset(): void {
    if (this.#read.size > 0) this.#read.clear();
    this.#repeats = 0;
    this.#loop = undefined;
  }

  /** Notes an access that changed nothing. If the thread is spinning, it gives the addresses of the loop's words. */
  note({ view, address }: Target, isLastLook: boolean): readonly number[] | undefined {
    const word = address - (address % WORD_BYTES);
    const isRepeat = this.#read.has(word);
    this.#read.set(word, isRepeat);
    if (view.BYTES_PER_ELEMENT > WORD_BYTES) this.#read.set(word + WORD_BYTES, isRepeat);
    if (!isRepeat) return undefined;
    if (this.#loop?.includes(word) === false) this.#loop = undefined;
    if (++this.#repeats < (isLastLook ? LAST_REPEATS : this.#loop ? REPEATS_AGAIN : REPEATS)) return undefined;
    this.#loop ??= [...this.#read].filter(([, isRepeated]) => isRepeated).map(([at]) => at);
    this.#read.clear();
    this.#repeats = 0;
    return this.#loop;
  }
}

/** So many polls with no blocking in between mean that the thread is waiting. */
const POLLS = 1000;
/** More than one, or each reading of the clock after such a loop would move it on. */
const POLLS_PER_STEP = 32;
const SHORTEST_STEP_MS = 2 ** -10;
const LONGEST_STEP_MS = 1000;
/** So the thread notices what it waits for less than 1% late. */
const STEP_SHARE_OF_WAIT = 1 / 256;

/** Paces a loop whose end no watch can foresee, such as one that reads the clock. */
export class PollPacer {
  #polls = 0;
  #waitedMs = 0;

  reset(): void {
    this.#polls = 0;
    this.#waitedMs = 0;
  }

  /** Notes one poll, and gives the time that is to pass before the thread goes on. */
  poll(): number {
    if (++this.#polls < POLLS || this.#polls % POLLS_PER_STEP !== 0) return 0;
    const stepMs = Math.min(Math.max(this.#waitedMs * STEP_SHARE_OF_WAIT, SHORTEST_STEP_MS), LONGEST_STEP_MS);
    this.#waitedMs += stepMs;
    return stepMs;
  }
}
