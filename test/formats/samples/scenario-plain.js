// Two threads that write a pair under a lock of one word. `data.isAsync` adds a timer and leaves the pair untracked.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { tracked } from 'chestlock/explore';

function writePair({ flag, pair }) {
  if (Atomics.compareExchange(flag, 0, 0, 1) !== 0) return;
  pair[0]++;
  pair[1]++;
  Atomics.store(flag, 0, 0);
}

const play = (state) => (state.isAsync ? sleep(5).then(() => writePair(state)) : writePair(state));

export default {
  setup({ isAsync }) {
    const pair = new Int32Array(new SharedArrayBuffer(8));
    return { isAsync, flag: new Int32Array(new SharedArrayBuffer(4)), pair: isAsync ? pair : tracked(pair) };
  },
  threads: { ada: play, bo: play },
  check: ({ pair }) => assert.equal(pair[0], pair[1], 'half written'),
};
