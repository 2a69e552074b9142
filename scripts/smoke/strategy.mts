import { defineStrategy } from 'chestlock';
import type {} from 'chestlock/explore';
import type {} from 'chestlock/report';
import { Mutex } from 'chestlock/sync';

export default defineStrategy({
  setup: () => ({ mutex: new Mutex(), taken: [] as string[] }),
  move(turn, { mutex, taken }) {
    const outcome = turn.withChest((chest) => chest.take());
    if (outcome.ok) mutex.withLock(() => taken.push(outcome.item.name));
    turn.go(turn.random.pick(turn.exits));
  },
});
