// The scenario of the replay string in outcome-1.json. Like every sample, it must never be edited.
function addCoin({ gold }) {
  Atomics.store(gold, 0, Atomics.load(gold, 0) + 1);
}

export default {
  setup: () => ({ gold: new Int32Array(new SharedArrayBuffer(4)) }),
  threads: { ada: addCoin, bo: addCoin },
  check({ gold }) {
    if (gold[0] !== 2) throw new Error('a coin was lost');
  },
};
