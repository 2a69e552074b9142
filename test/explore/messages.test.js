import { explore as exploreAfresh } from 'chestlock/explore';
import { afterAll, expect, test } from 'vitest';
import { reusableExplorer } from './checks/reusable-explorer.js';

const explorer = reusableExplorer(new URL('./fixtures/messages.js', import.meta.url));
afterAll(explorer.close);
const explore = (data, options) => explorer.explore({ search: 'exhaustive', ...options, data });

test.each([
  ['comlink, check then act', {}, 'assertion', 'overdrawn'],
  ['fills a buffer that it has sent', {}, 'race', 'ada writes'],
  ['ends with its port open', {}, 'assertion', 'closed'],
  ['hears notifies in their order', { maxPreemptions: 3 }, 'assertion', 'they rang in turns'],
  ['gives up after ten looks', {}, 'assertion', 'gave up'],
  ['may end without touching its port', {}, 'assertion', 'no answer'],
  ['a watchdog fires before the last step', { maxPreemptions: 3 }, 'assertion', 'the watchdog fired'],
  ['polls too early', {}, 'assertion', 'bo threw'],
  ['deferred updates', {}, 'assertion', '1 !== 2'],
  ['async check', {}, 'assertion', 'check threw'],
  ['async lost wake-up', {}, 'deadlock', 'a wake-up was lost'],
  ['waits for an answer', { maxKills: 1 }, 'deadlock', 'listens to port2'],
  ['endless interval', { maxSteps: 100 }, 'step-limit', 'never clears the setInterval'],
])('%s fails, and both its replay string and its steps repeat that', async (data, options, kind, text) => {
  const { failure } = await explore(data, options);
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(text) });
  expect((await explore(data, { replay: failure.replay })).failure).toEqual(failure);
  const steps = failure.steps.filter(({ thread }) => thread !== 'check').map(({ entry, thread }) => entry ?? thread);
  expect((await explore(data, { ...options, steps })).failure).toMatchObject({ kind, message: failure.message });
});

test.each([
  ['comlink, one call', {}],
  ['sends a buffer that it has filled', {}],
  ['sends a port', { mustReach: ['answered'] }],
  ['messages queued in setup', {}],
  ['a lease runs out', { maxPreemptions: 0 }],
  ['waits for an answer', {}],
  ['waits for an answer or the end', { maxKills: 1 }],
  ['sends a port that is taken and left', {}],
  ['sends a port that is answered', { maxKills: 1 }],
  ['has a listener behind the one that it is killed in', { maxKills: 1 }],
  ['ends in spite of a heartbeat', {}],
  ['publishes by closing', {}],
  ['publishes by waiting', {}],
  ['sends a port that nobody takes', { maxKills: 1 }],
])('%s passes every schedule', async (data, options) => {
  expect(await explore(data, options)).toMatchObject({ status: 'passed', complete: true });
});

test.each([
  ['one port, two threads', 'ERR_SHARED_PORT', /"bo" used a port of thread "ada" at .*messages\.js:\d+/],
  ['awaits a lock of the module', 'ERR_UNKNOWN_BUFFER', /make every shared buffer and lock in setup/],
  ['a port goes to whoever wins', 'ERR_SHARED_PORT', /"bo" used a port of thread "ada"/],
  ['reads a file', 'ERR_NOT_MODELLED', /"ada" called fs\.readFile\(\) at .*messages\.js:\d+; .*anyTime/],
])('%s is refused', (data, code, message) =>
  expect(explore(data)).rejects.toMatchObject({ code, message: expect.stringMatching(message) }),
);

test('steps that go past the end are refused', () =>
  expect(explore('publishes by waiting', { steps: ['bo', 'cy', 'ada', 'ada', 'ada', 'bo'] })).rejects.toThrow(
    'step 6, "bo", is impossible: every thread has finished',
  ));

test('a deadlock tells of a timer that the module set as it loaded', async () => {
  const source = `const ready = new Promise((resolve) => setTimeout(resolve, 1e6));
    export default { setup() {}, threads: { ada: () => ready } }`;
  const { failure } = await exploreAfresh(`data:text/javascript,${encodeURIComponent(source)}`);
  expect(failure.message).toContain('A timer that a module set as it loaded never fires');
});

test.each(["a thread's function", 'a message handler', 'a thread whose check is async'])(
  'a watchdog can fire before the last step of %s',
  async (data) => {
    const { failure } = await exploreAfresh(new URL('./fixtures/watchdogs.js', import.meta.url), {
      data,
      search: 'exhaustive',
    });
    expect(failure.message).toContain('the watchdog fired');
  },
);
