import { afterAll, expect, test } from 'vitest';
import { reusableExplorer } from './checks/reusable-explorer.js';

const explorer = reusableExplorer(new URL('./fixtures/endings.js', import.meta.url));
afterAll(explorer.close);
const explore = (data, options) => explorer.explore({ search: 'exhaustive', ...options, data });

test.each([
  'its port is closed by the other end',
  'its listener closes its port',
  'its listener unrefs its port',
  'only a close listener is left',
  'it has heard its own close',
])('a thread ends when %s', async (data) => {
  expect(await explore(data)).toMatchObject({ status: 'passed', complete: true });
});

test('fair turns come to the end of a thread that has a heartbeat', async () => {
  const options = { search: 'portfolio', maxSchedules: 300, maxSteps: 200 };
  expect((await explore('only a heartbeat and an unrefed port are left', options)).status).toBe('passed');
});

test('a thread finishes the work that it takes from an unrefed port', async () => {
  expect(await explore('it takes work from an unrefed port')).toMatchObject({ status: 'passed', complete: true });
});

test.each(['a second message', 'a close event', 'a message that its listener takes'])(
  'a thread that has heard a message ends only after what was queued behind it: %s',
  async (data) => {
    expect(await explore(data)).toMatchObject({ status: 'passed', complete: true });
  },
);

test.each([
  ['it unrefs its port between two messages', 'assertion', 'it was not done'],
  ['its port is still open', 'deadlock', 'cy listens to results.port2'],
  ['it refs a port', 'deadlock', 'cy listens to results.port2'],
  ['it serves a port that it has unrefed', 'deadlock', 'ada listens to jobs.port1'],
  ['it waits only for a close event', 'assertion', 'it was not done'],
  ['an unrefed port can be heard', 'assertion', 'it was heard'],
])('"%s" fails, and both its replay string and its steps repeat that', async (data, kind, text) => {
  const { failure } = await explore(data);
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(text) });
  expect((await explore(data, { replay: failure.replay })).failure).toEqual(failure);
  const steps = failure.steps.map(({ entry, thread }) => entry ?? thread);
  expect((await explore(data, { steps })).failure).toMatchObject({ kind, message: failure.message });
});

test('check may read what a listening thread has sent, but is refused if it sends to one', async () => {
  expect((await explore('check reads what a thread sent')).status).toBe('passed');
  await expect(explore('check asks a thread')).rejects.toMatchObject({
    code: 'ERR_NOT_MODELLED',
    message: expect.stringMatching(/check sent a message to thread "ada" at .*endings\.js:\d+/),
  });
});

test('a thread is refused an exit handler, which would never run, but no other listener of process', async () => {
  await expect(explore('it adds an exit handler')).rejects.toMatchObject({
    code: 'ERR_NOT_MODELLED',
    message: expect.stringMatching(/"ada" listened for the process's "exit" event at .*endings\.js:\d+/),
  });
  expect((await explore('it listens for warnings')).status).toBe('passed');
});

test.each([
  ['it listens late for a close', 'close event does not come before'],
  ['it listens with an unrefed immediate', "An unref'd immediate runs"],
])('a pass says that Node could lose an event when %s', async (data, text) => {
  expect((await explore(data)).assumptions.join()).toContain(text);
  expect((await explore('its port is closed by the other end')).assumptions.join()).not.toContain(text);
});
