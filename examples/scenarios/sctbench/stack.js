// The popper trusts a flag that says something was pushed, and that nobody clears when the stack is empty again.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';
import { guardedCells } from './cells.js';

const ROUNDS = 10;

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    lock: new Mutex().handle,
    height: guardedCells(0),
    hasItems: guardedCells(0),
  }),
  threads: {
    pusher({ lock, height, hasItems }) {
      const mutex = Mutex.from(lock);
      for (let round = 0; round < ROUNDS; round++) {
        mutex.withLock(() => {
          height[0]++;
          hasItems[0] = 1;
        });
      }
    },
    popper({ mended, lock, height, hasItems }) {
      const mutex = Mutex.from(lock);
      for (let round = 0; round < ROUNDS; round++) {
        mutex.withLock(() => {
          if (hasItems[0] === 0) return;
          const left = --height[0];
          assert.ok(left >= 0, 'popped an empty stack');
          if (mended && left === 0) hasItems[0] = 0;
        });
      }
    },
  },
});
