/*
A dead owner: the lock can be forced, but the work behind it is half done.
Lesson 9, on correctness. Run: node dead-owner.mjs [--fixed]

The Locksmith is moving thirty sovereigns from the Vault to her workshop when she vanishes. A thread can go like
that at any instruction, and no finally block runs. Here the explorer may kill one thread, and it tries every place
to do so. Marrow comes by to count the fortune, which should always be a hundred.

A plain lock would keep Marrow waiting for ever. A chestlock Mutex notices the death and throws ERR_OWNER_DIED,
unless the caller brings a recover function, and the broken form brings one that does nothing. Look at where in the
trace the Locksmith is killed: the coins have left one chest and not reached the other. Forcing the lock only
spreads the damage.

The fix is an undo record. Before she touches anything, the Locksmith notes what both chests hold and marks the note
as valid; recover puts those amounts back. That is safe to do twice, in case the rescuer dies as well. The game's
commands survive a death in the same way. Try marking the note before writing it, and try leaving recover out.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Mutex } from 'chestlock/sync';

// Broken: whoever finds the owner dead takes the lock, and carries on as if nothing had happened.
const broken = {
  move({ vault, workshop }) {
    vault[0] -= 30;
    workshop[0] += 30;
  },
  recover() {},
};

// Fixed: the owner leaves a note from which anybody can undo a half-finished move.
const fixed = {
  move({ vault, workshop, note, isNoteValid }) {
    note.set([vault[0], workshop[0]]);
    isNoteValid[0] = 1;
    vault[0] -= 30;
    workshop[0] += 30;
    isNoteValid[0] = 0;
  },
  recover({ vault, workshop, note, isNoteValid }) {
    if (isNoteValid[0]) [vault[0], workshop[0]] = note;
    isNoteValid[0] = 0;
  },
};

function count({ vault, workshop }) {
  const total = vault[0] + workshop[0];
  assert.ok(total === 100, `there were 100 sovereigns, and I count ${total}`);
}

const formOf = ({ isFixed }) => (isFixed ? fixed : broken);

function withFortune(state, use) {
  Mutex.from(state.fortune).withLock(() => use(state), { recover: () => formOf(state).recover(state) });
}

const words = (length, value) => new Int32Array(new SharedArrayBuffer(4 * length)).fill(value);

export default {
  setup: (isFixed) => ({
    isFixed,
    fortune: new Mutex().handle,
    vault: words(1, 100),
    workshop: words(1, 0),
    note: words(2, 0),
    isNoteValid: words(1, 0),
  }),
  threads: {
    Locksmith: (state) => withFortune(state, formOf(state).move),
    Marrow: (state) => withFortune(state, count),
  },
  check({ workshop }, { killed }) {
    if (killed.includes('Locksmith')) return;
    assert.ok(workshop[0] === 30, `the Locksmith was to move 30 sovereigns, and her workshop has ${workshop[0]}`);
  },
};

// The explorer imports this file in each of its threads, and tries the scenario above under one schedule after another.
if (isMainThread) {
  const { values } = parseArgs({ options: { fixed: { type: 'boolean' }, replay: { type: 'string' } } });
  const options = {
    search: 'exhaustive',
    maxPreemptions: Infinity,
    maxKills: 1,
    data: values.fixed,
    replay: values.replay,
  };
  const { failure, schedules, complete } = await explore(import.meta.url, options);
  if (failure) console.log(`${failure.message}\n\n${failure.trace}\n\nTo see it again, add --replay ${failure.replay}`);
  else
    console.log(
      `No bug in ${schedules} schedules. The search ${complete ? 'is complete up to 1 kill' : 'is incomplete'}.`,
    );
  process.exitCode = failure ? 1 : 0;
}
