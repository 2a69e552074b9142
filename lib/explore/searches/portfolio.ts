import { Exhaustive } from './exhaustive.js';
import { pct } from './pct.js';
import { pos } from './pos.js';
import { randomWalk } from './random.js';
import { Sampling } from './sampling.js';
import type { FinishedSchedule, Plan, Search, SearchContext } from './search.js';

/**
 * How many schedules are sampled even if the exhaustive search has left nothing out. Native code can touch shared
 * memory unseen, and so tell apart two schedules that look alike.
 */
const LEAST_SAMPLES = 300;

/** Gives every other schedule to the exhaustive search while that may still finish, and the rest to the samplers. */
export class Portfolio implements Search {
  readonly #exhaustive: Exhaustive;
  readonly #sampling: Sampling;
  #last: Search;
  #samples = 0;

  constructor(context: SearchContext) {
    this.#exhaustive = new Exhaustive(context);
    this.#sampling = new Sampling(context, [pos, pct, randomWalk, pos, pct]);
    this.#last = this.#exhaustive;
  }

  get complete(): boolean {
    return this.#exhaustive.complete;
  }

  plan(): Plan | undefined {
    const exhaustive = this.#exhaustive;
    const plan = this.#last === exhaustive || exhaustive.hasGaps ? undefined : exhaustive.plan();
    this.#last = plan ? exhaustive : this.#sampling;
    if (plan) return plan;
    if (exhaustive.complete && !exhaustive.metBound && this.#samples >= LEAST_SAMPLES) return undefined;
    this.#samples++;
    return this.#sampling.plan();
  }

  learn(schedule: FinishedSchedule): void {
    this.#last.learn(schedule);
  }
}
