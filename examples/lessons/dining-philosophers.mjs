/*
Dining philosophers: everybody has one fork, and nobody eats.
Lesson 5, on correctness. Run: node dining-philosophers.mjs [--fixed]

The two old philosophers of the Patient Lobster have found the third fork and invited Quill to supper. Now three
diners sit round the table with a fork between each pair. Each needs two forks to eat, and picks up the left one
first.

Follow the waits round the table. No two diners take the same two forks in opposite orders, so you won't find this
deadlock by comparing them in pairs: the circle needs all three. Yet one ill-timed switch is enough to start it,
since each diner who then has to wait does so with a fork in hand.

Taking the lower-numbered fork first would fix it, as with the two traders. This fix breaks the circle another way.
The landlord allows only two chairs, which are the permits of a Semaphore, and two diners can't form a circle of
three. Try three chairs, and then try making one diner left-handed instead.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Mutex, Semaphore } from 'chestlock/sync';

const DINERS = ['Stoic', 'Sceptic', 'Quill'];

// Broken: all can pick up their left fork at once.
function broken(left, right, eat) {
  left.lock();
  right.lock();
  eat();
  right.unlock();
  left.unlock();
}

// Fixed: there is one chair too few, so somebody at the table can always get both forks.
function fixed(left, right, eat, chairs) {
  chairs.acquire();
  left.lock();
  right.lock();
  eat();
  right.unlock();
  left.unlock();
  chairs.release();
}

function dine({ isFixed, forks, chairs }, seat) {
  const left = Mutex.from(forks[seat]);
  const right = Mutex.from(forks[(seat + 1) % forks.length]);
  let meals = 0;
  const eat = () => {
    assert.ok(left.isHeld && right.isHeld, 'I ate without both forks');
    meals++;
  };
  (isFixed ? fixed : broken)(left, right, eat, Semaphore.from(chairs));
  assert.ok(meals === 1, `I came for one meal, and had ${meals}`);
}

export default {
  setup: (isFixed) => ({
    isFixed,
    forks: DINERS.map((_, seat) => new Mutex({ name: `fork${seat + 1}` }).handle),
    chairs: new Semaphore({ permits: DINERS.length - 1 }).handle,
  }),
  threads: Object.fromEntries(DINERS.map((name, seat) => [name, (state) => dine(state, seat)])),
};

// The explorer imports this file in each of its threads, and tries the scenario above under one schedule after another.
if (isMainThread) {
  const { values } = parseArgs({ options: { fixed: { type: 'boolean' }, replay: { type: 'string' } } });
  const options = { search: 'exhaustive', maxPreemptions: 2, data: values.fixed, replay: values.replay };
  const { failure, schedules, complete } = await explore(import.meta.url, options);
  if (failure) console.log(`${failure.message}\n\n${failure.trace}\n\nTo see it again, add --replay ${failure.replay}`);
  else
    console.log(
      `No bug in ${schedules} schedules. The search ${complete ? 'is complete up to 2 preemptions' : 'is incomplete'}.`,
    );
  process.exitCode = failure ? 1 : 0;
}
