/*
Garbled terminal: every write is safe, and the lines still come out mixed.
Lesson 3, on correctness. Run: node garbled-terminal.mjs [--fixed]

Marrow and Quill cry their wares in the Herring Market, on one screen. Each prints a line in two writes: who is
speaking, and then what they say. The screen is a Channel, which is thread-safe, so no write is ever torn or lost.

Read what the screen shows, and then find the place in the trace where one speaker gets in between the other's two
writes. The screen keeps each write whole, but it can't know that two of them belong together. Only the caller knows
that, so only the caller can protect it.

The fix is a terminal lock, held for the whole line. The game does the same in turn.withTerminal(), where a question
and its answer must stay together too. When there is no answer to wait for, there is a cheaper fix: build the line
first and write it once. Try it.
*/
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { explore } from 'chestlock/explore';
import { Channel, Mutex } from 'chestlock/sync';

const CRIES = { Marrow: 'Smoked herring, six coins!', Quill: 'A music box, hardly played!' };

// Broken: another thread can write between the two halves of the line.
function broken({ screen }, name) {
  Channel.from(screen).send(Buffer.from(`${name}: `));
  Channel.from(screen).send(Buffer.from(`${CRIES[name]}\n`));
}

// Fixed: whoever holds the terminal lock has the screen for a whole line.
function fixed({ screen, terminal }, name) {
  Mutex.from(terminal).withLock(() => {
    Channel.from(screen).send(Buffer.from(`${name}: `));
    Channel.from(screen).send(Buffer.from(`${CRIES[name]}\n`));
  });
}

const cry = (name) => (state) => (state.isFixed ? fixed : broken)(state, name);

export default {
  setup: (isFixed) => ({
    isFixed,
    screen: new Channel({ type: 'bytes', maxBytes: 80, capacity: 16 }).handle,
    terminal: new Mutex().handle,
  }),
  threads: { Marrow: cry('Marrow'), Quill: cry('Quill') },
  check({ screen }) {
    const writes = Channel.from(screen);
    writes.close();
    const text = Buffer.concat([...writes]).toString();
    const isWhole = ([name, words]) => text.split('\n').includes(`${name}: ${words}`);
    assert.ok(Object.entries(CRIES).every(isWhole), `the screen shows\n\n${text}`);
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
