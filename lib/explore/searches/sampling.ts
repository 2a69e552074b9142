import { Run, type Stage } from '../stage.js';
import { pct } from './pct.js';
import { pos } from './pos.js';
import { randomWalk } from './random.js';
import { type Chooser, LEAST_UNROLL, type Plan, type Search } from './search.js';

/** Threads find the plan's chooser by its place here. */
export const CHOOSERS: readonly Chooser[] = [randomWalk, pct, pos];

/** One schedule in this many ends in lockstep, which is where polite threads step aside for each other for ever. */
const LOCKSTEP_EVERY = 8;
/** One schedule in this many lets other threads cut into every turn of the bounded loops seen so far. */
const UNROLL_EVERY = 4;
/** How often, in steps, a schedule ends timed sleeps early. `undefined` stands for about once. */
const EXPIRE_EVERY = [0, 0, undefined, 3];

/** Draws schedules independently, from each of `choosers` in turn. It adds the kills and early timeouts itself. */
export class Sampling implements Search {
  readonly complete = false;
  readonly #stage: Stage;
  readonly #choosers: readonly Chooser[];
  #drawn = 0;
  /** A running mean of the length of a schedule, with a margin. */
  #steps: number;
  #unroll = LEAST_UNROLL;

  constructor(stage: Stage, choosers: readonly Chooser[]) {
    this.#stage = stage;
    this.#choosers = choosers;
    this.#steps = stage.threads;
  }

  plan(): Plan {
    const { random, limits } = this.#stage;
    const steps = Math.ceil(this.#steps);
    return {
      script: [],
      chooser: this.#choosers[this.#drawn++ % this.#choosers.length],
      steps,
      lockstepFrom: random.int(LOCKSTEP_EVERY) === 0 ? random.int(steps) : undefined,
      unroll: random.int(UNROLL_EVERY) === 0 ? this.#unroll : LEAST_UNROLL,
      killEvery: limits.maxKills === 0 ? 0 : Math.ceil(steps / limits.maxKills),
      expireEvery: random.pick(EXPIRE_EVERY) ?? steps,
    };
  }

  learn(): void {
    const stage = this.#stage;
    this.#unroll = Math.max(this.#unroll, Math.min(stage.read(Run.unrollNeeded), stage.limits.maxSpins));
    // A schedule that had to be made fair says nothing about the length of the others.
    if (stage.read(Run.lockstepBegan) >= 0) return;
    const { length } = stage.trace;
    this.#steps = length > this.#steps ? length : 0.99 * this.#steps + 0.01 * length;
  }
}
