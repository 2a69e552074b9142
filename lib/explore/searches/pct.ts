// Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010). Threads get random
// priorities and the highest runs; at d - 1 random steps the running thread drops to the bottom. A bug that needs d
// orderings among n threads and k steps is found with a chance of at least 1 / (n k^(d-1)).
import { drawAllPriorities, FIRST_FREE_WORD, highestTask, highestThread, setPriority } from './priorities.js';
import type { Chooser } from './search.js';

/** The values of d - 1 that schedules are drawn from. Most bugs are shallow. */
const DROPS = [1, 1, 2, 2, 2, 3, 4];
const MOST_DROPS = Math.max(...DROPS);
const NO_STEP = -1;

/** Its own words are the steps at which a thread drops. */
export const pct: Chooser = {
  begin(point, steps) {
    drawAllPriorities(point);
    const drops = point.random.pick(DROPS) as number;
    for (let drop = 0; drop < MOST_DROPS; drop++) {
      point.scratch[FIRST_FREE_WORD + drop] = drop < drops ? point.random.int(steps) : NO_STEP;
    }
  },

  chooseThread(point, ready) {
    const step = point.step();
    for (let drop = 0; drop < MOST_DROPS; drop++) {
      if (point.scratch[FIRST_FREE_WORD + drop] === step && point.current() >= 0)
        setPriority(point, point.current(), -step);
    }
    return highestThread(point, ready);
  },

  chooseTask: highestTask,
};
