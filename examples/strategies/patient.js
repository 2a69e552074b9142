// Waits for every chest, and goes where it has been least.
//   chestlock play --player Pat=examples/strategies/patient.js --robots 3
import { defineStrategy } from 'chestlock';

export default defineStrategy({
  setup: () => ({ visits: new Map() }),

  move(turn, { visits }) {
    turn.withChest((chest) => {
      if (turn.backpack.length > 0) chest.sell(turn.backpack[0]);
      chest.take();
    });
    const visitsTo = (id) => visits.get(id) ?? 0;
    visits.set(turn.place.id, visitsTo(turn.place.id) + 1);
    turn.go(turn.exits.toSorted((a, b) => visitsTo(a.to) - visitsTo(b.to))[0]);
  },
});
