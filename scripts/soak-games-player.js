// The player of soak-games.js: every kind of command and the terminal, as fast as it can, until it is told to stop.
import { threadId } from 'node:worker_threads';

const MOVES_AFTER_LAST_KILL = 20;

export default {
  setup: () => ({ movesLeft: MOVES_AFTER_LAST_KILL }),
  move(turn, state) {
    const { index, threadIds, enough } = turn.data;
    const pick = (choices) => turn.random.pick(choices);
    Atomics.store(threadIds, index, threadId);
    const shop = pick(turn.shops);
    pick([
      () => [turn.sell(pick(turn.backpack), shop), turn.buy(pick(shop.items), shop)],
      () => turn.withChest((chest) => [chest.sell(pick(turn.backpack)), chest.take()]),
      () => turn.withChest((chest) => [turn.drop(pick(turn.backpack)), turn.pickUp(pick(chest.items))]),
      () => turn.random.int(100) === 0 && (turn.gather().ok || turn.craft('armor')),
      () => turn.random.int(10) === 0 && turn.say(`${turn.name} begins`, `${turn.name} ends`),
    ])();
    turn.go(pick(turn.exits));
    if (Atomics.load(enough, 0) === 1 && --state.movesLeft === 0) turn.quit();
  },
};
