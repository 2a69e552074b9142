import { pct } from './pct.js';
import { pos } from './pos.js';
import { randomWalk } from './random.js';
import type { Chooser } from './search.js';

/** Every chooser. Threads find a plan's chooser by its place here. */
export const CHOOSERS: readonly Chooser[] = [randomWalk, pct, pos];
