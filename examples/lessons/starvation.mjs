/*
Starvation: the lock is released again and again, and one waiter never gets it.
Lesson 8, on correctness. Run: node starvation.mjs [--fixed]

The cage at the Mine Head takes one at a time. Marrow has four loads of ore to bring up, and Quill wants a single
ride. The cage's lock is the simplest that works: take it if it is free, and otherwise sleep until it is released.
We ask one thing more of it: once Quill is waiting, the cage may not go three times without him.

Look at what follows the notify that wakes Quill. Waking takes time, and Marrow is already running, so she has the
cage again before he has opened his eyes. Nothing limits how often that happens. The lesson stops at three because a
test has to stop somewhere; with endless ore Quill could wait for ever, while the mine as a whole does a fine trade.

The fix hands out numbered tickets and serves them in order, so Marrow's next ride is behind Quill's. A Mutex with
the policy 'fair' keeps such a queue, at a price that the lock-convoy lesson measures. The default policy allows
overtaking until a waiter has waited 1 ms. Try raising LOADS and PATIENCE together.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore, reach } from 'chestlock/explore';

const LOADS = 4;
const PATIENCE = 3;

// Broken: a free cage goes to whoever gets there first, however long another has waited.
function broken({ taken }, ride, onWait) {
  while (Atomics.exchange(taken, 0, 1) === 1) {
    onWait();
    Atomics.wait(taken, 0, 1);
  }
  ride();
  Atomics.store(taken, 0, 0);
  Atomics.notify(taken, 0);
}

// Fixed: everybody draws a ticket, and waits for its number to come up.
function fixed({ tickets, serving }, ride, onWait) {
  const mine = Atomics.add(tickets, 0, 1);
  for (let now = Atomics.load(serving, 0); now !== mine; now = Atomics.load(serving, 0)) {
    onWait();
    Atomics.wait(serving, 0, now);
  }
  ride();
  Atomics.add(serving, 0, 1);
  Atomics.notify(serving, 0);
}

function useCage(state) {
  let ridesBefore;
  const onWait = () => {
    reach('a wait for the cage');
    ridesBefore ??= Atomics.load(state.rides, 0);
  };
  const ride = () => {
    // A plain write, so the explorer reports a race unless the lock keeps the rides apart.
    state.trips[0]++;
    const rides = Atomics.add(state.rides, 0, 1);
    const missed = rides - (ridesBefore ?? rides);
    assert.ok(missed < PATIENCE, `the cage went ${missed} times while I waited`);
  };
  (state.isFixed ? fixed : broken)(state, ride, onWait);
}

const word = () => new Int32Array(new SharedArrayBuffer(4));

export default {
  setup: (isFixed) => ({ isFixed, taken: word(), tickets: word(), serving: word(), rides: word(), trips: word() }),
  threads: {
    Marrow(state) {
      for (let load = 0; load < LOADS; load++) useCage(state);
    },
    Quill: useCage,
  },
  check({ trips }) {
    assert.ok(trips[0] === LOADS + 1, `${LOADS + 1} rides were wanted, and the cage went ${trips[0]} times`);
  },
  mustReach: ['a wait for the cage'],
};

// The explorer imports this file in each of its threads, and tries the scenario above under one schedule after another.
if (isMainThread) {
  const { values } = parseArgs({ options: { fixed: { type: 'boolean' }, replay: { type: 'string' } } });
  const options = { search: 'exhaustive', maxPreemptions: Infinity, data: values.fixed, replay: values.replay };
  const { failure, schedules, complete } = await explore(import.meta.url, options);
  if (failure?.kind === 'unreached') console.log(failure.message);
  else if (failure)
    console.log(`${failure.message}\n\n${failure.trace}\n\nTo see it again, add --replay ${failure.replay}`);
  else console.log(`No bug in ${schedules} schedules. The search ${complete ? 'is complete' : 'is incomplete'}.`);
  process.exitCode = failure ? 1 : 0;
}
