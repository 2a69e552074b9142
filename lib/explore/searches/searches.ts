import type { SearchName } from '../defaults.js';
import { Exhaustive } from './exhaustive.js';
import { pct } from './pct.js';
import { Portfolio } from './portfolio.js';
import { pos } from './pos.js';
import { randomWalk } from './random.js';
import { Sampling } from './sampling.js';
import { LEAST_UNROLL, type Search, type SearchContext } from './search.js';

/**
 * The searches that no option names. `unreduced` is the exhaustive search without its reductions, to test them against.
 * `lockstep` has one schedule, in which threads take strict turns from the start, as those in a livelock do.
 */
export type InternalSearchName = 'unreduced' | 'lockstep';

/** Every search, by name. */
export const SEARCHES: Readonly<Record<SearchName | InternalSearchName, (context: SearchContext) => Search>> = {
  portfolio: (context) => new Portfolio(context),
  exhaustive: (context) => new Exhaustive(context),
  unreduced: (context) => new Exhaustive(context, false),
  lockstep: () => ({
    plan: () => ({ script: [], lockstepFrom: 0, unroll: LEAST_UNROLL }),
    learn() {},
    complete: false,
  }),
  pct: (context) => new Sampling(context, [pct]),
  pos: (context) => new Sampling(context, [pos]),
  random: (context) => new Sampling(context, [randomWalk]),
};
