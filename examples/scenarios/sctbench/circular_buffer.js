// The producer sends the number of its pass, and the consumer expects the number of its own. But idle passes count too.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

const PASSES = 7;

/** Makes every pass, and calls `act` in those where `isFull` is `wanted`, with the number that the item should have. */
function takeTurns({ mended, lock, isFull }, wanted, act) {
  const mutex = Mutex.from(lock);
  let items = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    mutex.withLock(() => {
      if (isFull[0] !== wanted) return;
      act(mended ? items++ : pass);
      isFull[0] = 1 - wanted;
    });
  }
}

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    lock: new Mutex().handle,
    slot: guardedCells(0),
    isFull: guardedCells(0),
  }),
  threads: {
    producer(state) {
      takeTurns(state, 0, (number) => {
        state.slot[0] = number;
      });
    },
    consumer(state) {
      takeTurns(state, 1, (number) => assert.equal(state.slot[0], number));
    },
  },
});
