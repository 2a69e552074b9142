// Gives a busy chest one millisecond, then complains and moves on.
//   chestlock play --player Imp=examples/strategies/impatient.ts --robots 3 --places 2 --hold-ms 5
import { type Chest, defineStrategy } from 'chestlock';

export default defineStrategy({
  move(turn) {
    const swap = (chest: Chest): void => {
      if (turn.backpack.length > 0) chest.sell(turn.backpack[0]);
      chest.take();
    };
    const visit = turn.tryWithChest(swap, { timeoutMs: 1 });
    if (!visit.ok) turn.say(`${turn.name} gives up at ${turn.place.name}: ${visit.reason}.`);
    turn.go(turn.random.pick(turn.exits));
  },
});
