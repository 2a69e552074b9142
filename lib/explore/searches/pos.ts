// Partial order sampling (Yuan, Yang and Gu, 2018). Each pending operation has a random priority and the highest runs.
// Its thread then draws again, as does each thread whose pending operation conflicts with it. Orders of operations that
// commute so take no larger a share of the schedules than any other.
import { drawAllPriorities, drawPriority, highestTask, highestThread } from './priorities.js';
import type { Chooser } from './search.js';

export const pos: Chooser = {
  begin: drawAllPriorities,

  chooseThread(point, ready) {
    const chosen = highestThread(point, ready);
    for (let thread = 0; thread < point.threads; thread++) {
      if (thread === chosen || point.conflict(chosen, thread)) drawPriority(point, thread);
    }
    return chosen;
  },

  chooseTask: highestTask,
};
