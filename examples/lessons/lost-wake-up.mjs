/*
Lost wake-up: the bell rings just before the sleeper listens.
Lesson 7, on correctness. Run: node lost-wake-up.mjs [--fixed]

The ferry at the Long Quay sails at midnight. The ferryman looks at the clock, sees that it isn't time, and goes to
sleep until the bell rings. The Locksmith sets the clock to midnight and rings the bell, once.

In the trace, find the Locksmith's whole visit between the ferryman's look and his wait. A notification isn't
stored: it wakes those who are waiting at that moment, and if there are none it is gone. The ferryman then waits for
something that has already happened.

The fix looks at the clock while holding the lock. A condition's wait() releases that lock and starts listening in
one step, so the bell can't fall in between. The look is in a loop because a wait may also end when nothing has
changed. Try leaving the ferryman fixed and taking the lock away from the Locksmith: both sides need it.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Condition, Mutex } from 'chestlock/sync';

// Broken: midnight can come and go between the look and the wait.
function broken(clock, bell, isMidnight) {
  if (Atomics.load(isMidnight, 0)) return;
  clock.lock();
  bell.wait(clock);
  clock.unlock();
}

// Fixed: the look and the wait are under one hold of the lock.
function fixed(clock, bell, isMidnight) {
  clock.lock();
  while (!Atomics.load(isMidnight, 0)) bell.wait(clock);
  clock.unlock();
}

export default {
  setup: (isFixed) => ({
    isFixed,
    clock: new Mutex().handle,
    bell: new Condition({ name: 'bell' }).handle,
    isMidnight: new Int32Array(new SharedArrayBuffer(4)),
  }),
  threads: {
    Ferryman({ isFixed, clock, bell, isMidnight }) {
      (isFixed ? fixed : broken)(Mutex.from(clock), Condition.from(bell), isMidnight);
      assert.ok(Atomics.load(isMidnight, 0), 'the ferry sailed before midnight');
    },
    Locksmith({ clock, bell, isMidnight }) {
      Mutex.from(clock).withLock(() => Atomics.store(isMidnight, 0, 1));
      Condition.from(bell).notifyAll();
    },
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
