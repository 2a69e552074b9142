// Two threads add to a total, and a third expects it never to reach their sum.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

const add = (amount) => (state) =>
  Mutex.from(state.lock).withLock(() => {
    state.total[0] += amount;
  });

export default defineScenario({
  setup: ({ mended = false } = {}) => ({ limit: mended ? 3 : 2, lock: new Mutex().handle, total: guardedCells(0) }),
  threads: {
    checker({ limit, lock, total }) {
      Mutex.from(lock).withLock(() => assert.ok(total[0] <= limit, `the total is over ${limit}`));
    },
    addOne: add(1),
    addTwo: add(2),
  },
});
