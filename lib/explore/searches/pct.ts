// Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010). Threads get random
// priorities and the highest runs; at d - 1 random steps the running thread drops to the bottom. A bug that needs d
// orderings among n threads and k steps is found with a chance of at least 1 / (n k^(d-1)).
import { NOBODY } from '../../baton/sleepers.js';
import { Actor, Run } from '../stage.js';
import { type Chooser, drawAllPriorities, highestPriority } from './search.js';

/** The values of d - 1 that schedules are drawn from. Most bugs are shallow. */
const DROPS = [1, 1, 2, 2, 2, 3, 4];
const NO_STEP = -1;

export const pct: Chooser = {
  begin(stage, steps) {
    drawAllPriorities(stage);
    const drops = stage.random.pick(DROPS) as number;
    for (let drop = 0; drop < stage.marks.length; drop++) {
      stage.marks[drop] = drop < drops ? stage.random.int(steps) : NO_STEP;
    }
  },

  choose(stage, ready) {
    const step = stage.trace.length;
    const current = stage.read(Run.current);
    if (current !== NOBODY && stage.marks.includes(step)) stage.set(current, Actor.priority, -step);
    return highestPriority(stage, ready);
  },
};
