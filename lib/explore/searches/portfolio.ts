import type { Stage } from '../stage.js';
import { Exhaustive } from './exhaustive.js';
import { pct } from './pct.js';
import { pos } from './pos.js';
import { randomWalk } from './random.js';
import { Sampling } from './sampling.js';
import type { Plan, Search } from './search.js';

/**
 * How many schedules are sampled even if the exhaustive search has left nothing out. It can't see untracked plain
 * accesses, so it may take for alike two schedules that a racy scenario tells apart.
 */
const LEAST_SAMPLES = 300;

/** Gives every other schedule to the exhaustive search while that may still finish, and the rest to the samplers. */
export class Portfolio implements Search {
  readonly #exhaustive: Exhaustive;
  readonly #sampling: Sampling;
  #last: Search;
  #samples = 0;

  constructor(stage: Stage, maxPreemptions: number) {
    this.#exhaustive = new Exhaustive(stage, maxPreemptions);
    this.#sampling = new Sampling(stage, [pos, pct, randomWalk, pos, pct]);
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

  learn(): void {
    this.#last.learn();
  }
}
