// Two threads each read a counter and write it back one higher. Run: chestlock explore lost-update.js
import assert from 'node:assert/strict';
import { defineScenario } from 'chestlock/explore';

function addCoin({ gold }) {
  const seen = Atomics.load(gold, 0);
  Atomics.store(gold, 0, seen + 1);
}

export default defineScenario({
  setup: () => ({ gold: new Int32Array(new SharedArrayBuffer(4)) }),
  threads: { ada: addCoin, bo: addCoin },
  check({ gold }) {
    assert.equal(gold[0], 2, 'a coin was lost');
  },
});
