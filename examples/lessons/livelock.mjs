/*
Livelock: two people give way to each other for ever.
Lesson 6, on correctness. Run: node livelock.mjs [--fixed]

The Smugglers' Cut is one barrel wide, and to roll a barrel through you need both its ends. Marrow comes from the
west and Quill from the east. They have heard about deadlock, so neither ever waits while holding a lock: if the far
end is taken, they give up the near end and start again.

Look for the same few lines coming round and round: both lock an end, both fail in tryLock(), both unlock. Nobody is
asleep and both get their turns, so a deadlock detector sees nothing and the processors look busy. Real threads
usually drift out of step in the end, but nothing says when.

The trouble is symmetry, and the fix gives Marrow the right of way. She stands her ground, while Quill steps back
and queues behind her. A random pause before each retry is the other common cure. It makes a long dance unlikely,
where a right of way makes it impossible. Try giving both of them the right of way.
*/
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

// Broken: both give way, and both come straight back.
function broken(near, far) {
  for (;;) {
    near.lock();
    if (far.tryLock()) return;
    near.unlock();
  }
}

// Fixed: only one gives way, and then waits for the end where the other stands.
function fixed(near, far, hasRightOfWay) {
  near.lock();
  if (hasRightOfWay) return far.lock();
  if (far.tryLock()) return;
  near.unlock();
  far.lock();
  near.lock();
}

function rollBarrel(isFixed, ends, hasRightOfWay) {
  const [near, far] = ends.map((end) => Mutex.from(end));
  (isFixed ? fixed : broken)(near, far, hasRightOfWay);
  far.unlock();
  near.unlock();
}

export default {
  setup: (isFixed) => ({ isFixed, west: new Mutex().handle, east: new Mutex().handle }),
  threads: {
    Marrow: ({ isFixed, west, east }) => rollBarrel(isFixed, [west, east], true),
    Quill: ({ isFixed, west, east }) => rollBarrel(isFixed, [east, west], false),
  },
};

// The explorer imports this file in each of its threads, and tries the scenario above under one schedule after another.
if (isMainThread) {
  const { values } = parseArgs({ options: { fixed: { type: 'boolean' }, replay: { type: 'string' } } });
  const options = { maxPreemptions: Infinity, maxSteps: 400, data: values.fixed, replay: values.replay };
  const { failure, schedules, complete } = await explore(import.meta.url, options);
  if (failure) console.log(`${failure.message}\n\n${failure.trace}\n\nTo see it again, add --replay ${failure.replay}`);
  else console.log(`No bug in ${schedules} schedules. The search ${complete ? 'is complete' : 'is incomplete'}.`);
  process.exitCode = failure ? 1 : 0;
}
