import {
  type Chooser,
  type FinishedSchedule,
  LEAST_UNROLL,
  type Plan,
  type Search,
  type SearchContext,
} from './search.js';

/** One schedule in this many ends in lockstep, which is where polite threads step aside for each other for ever. */
const LOCKSTEP_EVERY = 8;
/** One schedule in this many lets other threads cut into every turn of the bounded loops seen so far. */
const UNROLL_EVERY = 4;
/** How often, in steps, a schedule ends timed sleeps early. `undefined` stands for about once. */
const EXPIRE_EVERY = [0, 0, undefined, 3];

/** Draws schedules independently, from each of `choosers` in turn. It adds the kills and early timeouts itself. */
export class Sampling implements Search {
  readonly complete = false;
  readonly #context: SearchContext;
  readonly #choosers: readonly Chooser[];
  #drawn = 0;
  /** A running mean of the length of a schedule, with a margin. */
  #steps: number;
  #unroll = LEAST_UNROLL;
  #hasCountingLoop = false;

  constructor(context: SearchContext, choosers: readonly Chooser[]) {
    this.#context = context;
    this.#choosers = choosers;
    this.#steps = context.threads;
  }

  plan(): Plan {
    const { random, maxKills, maxSpins } = this.#context;
    const steps = Math.ceil(this.#steps);
    return {
      script: [],
      chooser: this.#choosers[this.#drawn++ % this.#choosers.length],
      steps,
      lockstepFrom: random.int(LOCKSTEP_EVERY) === 0 ? random.int(steps) : undefined,
      unroll: random.int(UNROLL_EVERY) === 0 ? this.#unroll : LEAST_UNROLL,
      // Another thread may cut into a loop that counts at any of its turns. Each power of two is as likely.
      spins: this.#hasCountingLoop ? Math.floor(maxSpins ** random.next()) : undefined,
      killEvery: maxKills === 0 ? 0 : Math.ceil(steps / maxKills),
      expireEvery: random.pick(EXPIRE_EVERY) ?? steps,
    };
  }

  learn({ trace: { length }, lockstepBegan, unrollNeeded, hasCountingLoop }: FinishedSchedule): void {
    this.#unroll = Math.max(this.#unroll, Math.min(unrollNeeded, this.#context.maxSpins));
    this.#hasCountingLoop ||= hasCountingLoop;
    // A schedule that had to be made fair says nothing about the length of the others.
    if (lockstepBegan >= 0) return;
    this.#steps = length > this.#steps ? length : 0.99 * this.#steps + 0.01 * length;
  }
}
