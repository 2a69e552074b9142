import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Stepper } from '../../dist/lib/explore/internal.js';

const STEPPED = new URL('./fixtures/stepped.js', import.meta.url);
const lines = readFileSync(STEPPED, 'utf8').split('\n');
const lineThat = (word) => ({ line: lines.findIndex((line) => line.endsWith(`// ${word}`)) + 1 });

function open(data, options) {
  const stepper = new Stepper(STEPPED.href, { data, ...options });
  onTestFinished(() => stepper.close());
  const walk = async (...entries) => {
    let snapshot = await stepper.at([]);
    for (const entry of entries) snapshot = await stepper.advance(snapshot.steps, entry);
    return snapshot;
  };
  return { stepper, walk };
}

test('shows each next line and the memory, goes back, and says when the program is broken', async () => {
  const { stepper } = open('unlocked', { allowRaces: true });
  expect((await stepper.at([])).threads).toMatchObject([{ at: lineThat('reads') }, { at: lineThat('reads') }]);
  expect(await stepper.at(['ada', 'bo', 'ada', 'bo'])).toMatchObject({
    status: 'failed',
    failure: { kind: 'assertion' },
  });
  expect(await stepper.at(['ada', 'bo', 'ada'])).toMatchObject({
    status: 'paused',
    threads: [
      { name: 'ada', state: 'finished', next: [] },
      { name: 'bo', state: 'ready', at: lineThat('writes'), next: [{ entry: 'bo', label: 'write gold[0]' }] },
    ],
    memory: [{ name: 'gold', values: ['1'] }],
  });
  expect((await stepper.at(['ada', 'ada', 'bo', 'bo'])).status).toBe('passed');
  expect((await stepper.search()).status).toBe('failed');
});

test('names a first operation, and finds a way on to a failure only while there is one', async () => {
  const { stepper } = open('unlocked', { allowRaces: true });
  expect((await stepper.at([])).threads[0].next).toEqual([{ entry: 'ada', label: 'read gold[0]' }]);
  for (const [first, second] of [
    ['ada', 'bo'],
    ['bo', 'ada'],
  ]) {
    const { steps } = await stepper.failureAfter([first]);
    expect(steps.map(({ thread }) => thread)).toEqual([first, second, second, first]);
  }
  expect(await stepper.failureAfter(['ada', 'ada'])).toBeUndefined();
});

test("takes a call to a lock as one step, and shows the lock's holder and queue", async () => {
  const { stepper, walk } = open('locked');
  const snapshot = await walk('ada', 'bo');
  expect(snapshot.primitives).toEqual([{ name: 'vault', kind: 'Mutex', holder: 'ada', queue: ['bo'] }]);
  expect(snapshot.threads).toMatchObject([
    { state: 'ready', at: lineThat('reads') },
    { state: 'waiting', at: lineThat('locks'), next: [], reason: expect.stringMatching(/"vault".*ada holds it/) },
  ]);
  await expect(stepper.advance(snapshot.steps, 'bo')).rejects.toMatchObject({ code: 'ERR_INVALID_STEPS' });
  expect(await walk('ada', 'bo', 'ada', 'ada', 'ada', 'bo')).toMatchObject({
    primitives: [{ holder: 'bo', queue: [] }],
    threads: [{ state: 'finished' }, { at: lineThat('reads') }],
  });
});

test("offers an event loop's tasks by their labels", async () => {
  const { walk } = open('saves');
  expect((await walk('ada')).threads[0].next).toEqual([
    { entry: 'ada:first', label: 'anyTime(first) settles' },
    { entry: 'ada:second', label: 'anyTime(second) settles' },
  ]);
  expect((await walk('ada', 'ada:second', 'ada', 'ada')).memory[0].values).toEqual(['2']);
});

test('shows the queue on a word, oldest first, and lets a timed wait end', async () => {
  const { walk } = open('waits');
  expect(await walk('bo', 'ada')).toMatchObject({
    memory: [{ queues: [{ index: 0, threads: ['bo', 'ada'] }] }],
    threads: [
      { state: 'waiting', next: [] },
      { state: 'waiting', next: [{ label: 'its wait times out' }] },
    ],
  });
  expect(await walk('bo', 'ada', 'bo')).toMatchObject({ nowMs: 50, failure: { kind: 'deadlock' } });
});

test('names the side of a lock that a thread is about to call', async () => {
  const { walk } = open('sides');
  expect((await walk('ada')).threads[0].next).toEqual([{ entry: 'ada', label: 'map.read.unlock()' }]);
  expect((await walk('ada', 'ada')).threads[0].next).toEqual([{ entry: 'ada', label: 'map.write.lock()' }]);
});

test('shows readers, permits and messages', async () => {
  expect((await open('others').walk('ada', 'bo', 'ada', 'ada')).primitives).toMatchObject([
    { name: 'map', holder: 'bo', readers: ['ada'], queue: ['bo'] },
    { name: 'seats', count: 2 },
    { name: 'post', count: 1 },
  ]);
});
