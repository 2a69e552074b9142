import type { Item } from '../../world/views.js';
import type { Strategy, Turn } from '../strategy.js';

/** The mean value of an item in each chest when it was last seen, by the place's id. */
type Memory = Map<string, number>;

/** The most places that one robot remembers, so that memory doesn't grow with world x robots. */
const MOST_REMEMBERED = 64;
/** How often it goes anywhere at all, lest it shuttle between two rich places while better ones go unseen. */
const CURIOSITY = 0.25;

/** The most valuable of some items. */
export function dearest(items: readonly Item[]): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (best === undefined || item.value > best.value) best = item;
  return best;
}

function remember(memory: Memory, place: string, items: readonly Item[]): void {
  if (memory.size >= MOST_REMEMBERED && !memory.has(place)) memory.delete(memory.keys().next().value as string);
  memory.set(place, items.reduce((sum, item) => sum + item.value, 0) / Math.max(items.length, 1));
}

function goWhereRichest(turn: Turn, memory: Memory): void {
  let best = turn.random.pick(turn.exits);
  if (best !== undefined && turn.random.next() >= CURIOSITY) {
    for (const exit of turn.exits) if ((memory.get(exit.to) ?? 0) > (memory.get(best.to) ?? 0)) best = exit;
  }
  turn.go(best);
}

/** Always takes, always sells its best item, and heads for the richest chest that it remembers next door. */
export const greedy: Strategy<Memory> = {
  setup: () => new Map(),
  move(turn, memory) {
    turn.withChest((chest) => {
      const best = dearest(turn.backpack);
      if (best !== undefined) chest.sell(best);
      chest.take();
      // With nothing to sell before, what it has just taken will do.
      if (best === undefined && turn.movesLeft === 1) chest.sell(turn.backpack[0]);
      remember(memory, turn.place.id, chest.items);
    });
    goWhereRichest(turn, memory);
  },
};
