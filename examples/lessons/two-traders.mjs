/*
Two traders deadlock: each holds one purse and waits for the other.
Lesson 4, on correctness. Run: node two-traders.mjs [--fixed]

Marrow pays Quill for an iron ingot just as Quill pays Marrow for a tin of toffee. A payment changes two purses, so
it needs both locks. Each trader locks their own purse first, which seems only natural.

Look at who waits for what, and who holds it: the two lines make a circle. Neither trader has done anything that
would be wrong alone, and it takes only one switch at the wrong moment. This is why such code can pass its tests for
years.

The fix is for everybody to take locks in one agreed order, so that no circle can form. Any order will do, and
lockAll() supplies one. Try making your own, by locking Marrow's purse first whoever pays. Outside the explorer
chestlock's locks would notice this circle and throw ERR_DEADLOCK, and CHESTLOCK_CHECK_ORDER=1 reports the two
orders even on a run where they happen not to meet.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { lockAll, Mutex } from 'chestlock/sync';

// Broken: the order of the locks depends on who is paying.
function broken(payer, payee, moveCoins) {
  payer.lock();
  payee.lock();
  moveCoins();
  payee.unlock();
  payer.unlock();
}

// Fixed: lockAll() takes them in the same order, whichever way round they are listed.
function fixed(payer, payee, moveCoins) {
  const both = lockAll([payer, payee]);
  moveCoins();
  both.release();
}

function pay({ isFixed, purses, coins }, payer, payee, price) {
  (isFixed ? fixed : broken)(Mutex.from(purses[payer]), Mutex.from(purses[payee]), () => {
    coins[payer] -= price;
    coins[payee] += price;
  });
}

const [MARROW, QUILL] = [0, 1];

export default {
  setup: (isFixed) => ({
    isFixed,
    purses: [new Mutex({ name: "Marrow's purse" }).handle, new Mutex({ name: "Quill's purse" }).handle],
    coins: new Int32Array(new SharedArrayBuffer(8)).fill(100),
  }),
  threads: {
    Marrow: (state) => pay(state, MARROW, QUILL, 20),
    Quill: (state) => pay(state, QUILL, MARROW, 14),
  },
  check({ coins }) {
    assert.deepEqual([...coins], [94, 106]);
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
