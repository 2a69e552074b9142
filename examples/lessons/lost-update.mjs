/*
Lost update: two people pay into one chest, and one payment vanishes.
Lesson 1, on correctness. Run: node lost-update.mjs [--fixed]

Marrow and Quill each owe five coins of harbour dues. Each goes to the chest on the Long Quay, reads its total, adds
five and writes the new total back. It should end at ten.

The trace has a column for each thread, and time runs downwards. Look for two loads that both find the chest empty.
Whoever stores last is adding to a total that is out of date, and wipes out the other's payment. Every load and
store here is atomic, and that doesn't help: it is the pair that has to be indivisible.

The fix holds the chest's lock from the read to the write. For a single number Atomics.add would do as well; a lock
goes on working when the update grows to two numbers. Try both, and then try locking the load and the store
separately.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

// Broken: somebody else can pay between the load and the store.
function broken({ coins }) {
  const total = Atomics.load(coins, 0);
  Atomics.store(coins, 0, total + 5);
}

// Fixed: the load and the store are one critical section.
function fixed({ chest, coins }) {
  Mutex.from(chest).withLock(() => {
    const total = Atomics.load(coins, 0);
    Atomics.store(coins, 0, total + 5);
  });
}

const pay = (state) => (state.isFixed ? fixed : broken)(state);

export default {
  setup: (isFixed) => ({ isFixed, chest: new Mutex().handle, coins: new Int32Array(new SharedArrayBuffer(4)) }),
  threads: { Marrow: pay, Quill: pay },
  check({ coins }) {
    assert.ok(coins[0] === 10, `10 coins were paid, and the chest holds ${coins[0]}`);
  },
};

// The explorer imports this file in each of its threads, and tries the scenario above under one schedule after another.
if (isMainThread) {
  const { values } = parseArgs({ options: { fixed: { type: 'boolean' }, replay: { type: 'string' } } });
  const options = { search: 'exhaustive', maxPreemptions: Infinity, data: values.fixed, replay: values.replay };
  const { failure, schedules, complete } = await explore(import.meta.url, options);
  if (failure) console.log(`${failure.message}\n\n${failure.trace}\n\nTo see it again, add --replay ${failure.replay}`);
  else console.log(`No bug in ${schedules} schedules. The search ${complete ? 'is complete' : 'is incomplete'}.`);
  process.exitCode = failure ? 1 : 0;
}
