/*
Check, then act: two people take the only pearl.
Lesson 2, on correctness. Run: node check-then-act.mjs [--fixed]

The chest in the Glow-worm Grotto holds one cave pearl. Marrow and Quill are careful people. Each locks the chest to
see whether there is a pearl, and locks it again to take one.

Every access is under the lock, so there is no data race, and a race detector would have nothing to say. Look in the
trace for the gap between one person's unlock and their next lock. What they saw was true while they held the lock.
Once they let go it is only a memory, and the other empties the chest.

The fix checks and acts in one hold. The same gap opens between any two calls to a thread-safe object, such as has()
and then get(), which is why such objects offer calls like takeIfPresent(). Try keeping both holds, and checking
again in the second.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

// Broken: the answer is out of date as soon as the lock is released.
function broken(chest, pearls) {
  const hasPearl = chest.withLock(() => pearls[0] > 0);
  if (hasPearl) chest.withLock(() => pearls[0]--);
}

// Fixed: one hold covers the check and the act.
function fixed(chest, pearls) {
  chest.withLock(() => {
    if (pearls[0] > 0) pearls[0]--;
  });
}

const takePearl = ({ isFixed, chest, pearls }) => (isFixed ? fixed : broken)(Mutex.from(chest), pearls);

export default {
  setup: (isFixed) => ({
    isFixed,
    chest: new Mutex().handle,
    pearls: new Int32Array(new SharedArrayBuffer(4)).fill(1),
  }),
  threads: { Marrow: takePearl, Quill: takePearl },
  check({ pearls }) {
    assert.ok(pearls[0] === 0, `the chest had 1 pearl, and now has ${pearls[0]}`);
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
