import type { Strategy } from '../strategy.js';

/** Makes every choice at random: whether to sell and what, whether to take, and where to go. */
export const random: Strategy = {
  move(turn) {
    turn.withChest((chest) => {
      if (turn.random.next() < 0.5) {
        const item = turn.random.pick(turn.backpack);
        if (item !== undefined) chest.sell(item);
      }
      if (turn.random.next() < 0.5) chest.take();
    });
    turn.go(turn.random.pick(turn.exits));
  },
};
