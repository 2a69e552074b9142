// A writer updates two values under two locks, and a reader that has seen the first expects the second.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    lockX: new Mutex().handle,
    lockY: new Mutex().handle,
    x: guardedCells(0),
    y: guardedCells(0),
  }),
  threads: {
    writer({ mended, lockX, lockY, x, y }) {
      const first = Mutex.from(lockX);
      first.lock();
      x[0] = 1;
      if (!mended) first.unlock();
      Mutex.from(lockY).withLock(() => {
        y[0] = x[0] + 1;
      });
      if (mended) first.unlock();
    },
    reader({ lockX, lockY, x, y }) {
      const seen = Mutex.from(lockX).withLock(() => x[0]);
      if (seen !== 0) Mutex.from(lockY).withLock(() => assert.equal(y[0], seen + 1));
    },
  },
});
