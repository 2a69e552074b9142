// A request looks whether the driver is stopping and only then counts itself in, so the driver can stop in between.
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';
import { atomicCells } from './cells.js';

function leave({ pending, stopped }) {
  if (Atomics.sub(pending, 0, 1) === 1) Atomics.store(stopped, 0, 1);
}

export default defineScenario({
  setup: ({ mended = false } = {}) => ({
    mended,
    stopping: atomicCells(0),
    pending: atomicCells(1),
    stopped: atomicCells(0),
  }),
  threads: {
    request(state) {
      const { mended, stopping, pending, stopped } = state;
      if (mended) Atomics.add(pending, 0, 1);
      if (Atomics.load(stopping, 0) === 1) {
        if (mended) leave(state);
        return;
      }
      if (!mended) Atomics.add(pending, 0, 1);
      assert.equal(Atomics.load(stopped, 0), 0, 'the driver has stopped under a request');
      leave(state);
    },
    stopper(state) {
      Atomics.store(state.stopping, 0, 1);
      leave(state);
    },
  },
});
