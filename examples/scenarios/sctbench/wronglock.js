// One thread guards a counter with one lock, and seven guard it with another. The counter is atomic, or the explorer
// would report a data race in the very first schedule.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { atomicCells } from './cells.js';

const increment = (counter) => Atomics.store(counter, 0, Atomics.load(counter, 0) + 1);
const other = ({ mended, right, wrong, counter }) =>
  Mutex.from(mended ? right : wrong).withLock(() => increment(counter));

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    right: new Mutex().handle,
    wrong: new Mutex().handle,
    counter: atomicCells(0),
  }),
  threads: {
    checker({ right, counter }) {
      Mutex.from(right).withLock(() => {
        const before = Atomics.load(counter, 0);
        increment(counter);
        assert.equal(Atomics.load(counter, 0), before + 1);
      });
    },
    ...Object.fromEntries(Array.from({ length: 7 }, (_, index) => [`other${index + 1}`, other])),
  },
});
