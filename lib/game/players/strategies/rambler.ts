import type { Engine } from '../../world/engine.js';
import { keyNames } from '../../world/exits.js';
import type { Strategy } from '../strategy.js';
import type { LiveTurn } from '../turn.js';

/** The strategy of an adventure's robots, which `simulate` doesn't offer. */
export const RAMBLER = 'rambler';

/** Found once for all the robots of a thread. */
const keysOfWorlds = new WeakMap<Engine, ReadonlySet<string>>();

function keysOf(engine: Engine): ReadonlySet<string> {
  const keys = keysOfWorlds.get(engine) ?? keyNames(engine);
  keysOfWorlds.set(engine, keys);
  return keys;
}

/** Hunts at random, but leaves keys alone: a robot would soon sell one behind its own door, where no player could follow. */
export const rambler: Strategy = {
  move(turn: LiveTurn) {
    const { random } = turn;
    const keys = keysOf(turn.hunter.engine);
    turn.withChest((chest) => {
      if (random.next() < 0.5) chest.sell(random.pick(turn.backpack));
      if (random.next() < 0.5) turn.pickUp(random.pick(chest.items.filter(({ name }) => !keys.has(name))));
    });
    turn.go(random.pick(turn.exits));
  },
};
