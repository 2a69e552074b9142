import { expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

test('a lost wake-up is a deadlock that says so', async () => {
  const { failure } = await explore('lost wake-up');
  expect(failure.kind).toBe('deadlock');
  expect(failure.message).toMatch(
    /ada waits on w\[0\] at .*behaviours\.js:\d+; it has changed from 0 to 1, so a wake-up/,
  );
});

test('a deadlock names each lock, by its name or its place in the state, and its holder', async () => {
  const { failure } = await explore('deadlock of named locks');
  expect(failure.message).toMatch(/ada waits for Mutex "chests\[0\]" at .*behaviours\.js:\d+; bo holds it/);
  expect(failure.message).toMatch(/bo waits for Mutex "gate" at .*behaviours\.js:\d+; ada holds it/);
  expect(failure.trace).toContain('chests[0].lock()');
  expect(failure.trace).not.toMatch(/compareExchange|mutex\.js/);
});

test("a primitive's own rechecks don't hide a wait that nobody ends", async () => {
  const { failure } = await explore('condition never notified');
  expect(failure.message).toContain('ada waits for Condition "ready"');
  expect(failure.trace).toContain('ready.wait()');
});

test('sleepers wake in the order in which they fell asleep, and time passes in order of deadlines', async () => {
  const outcome = await explore('first in, first woken', { search: 'exhaustive', maxPreemptions: 0 });
  expect(outcome).toMatchObject({ status: 'passed', complete: true });
});

test.each(['exhaustive', 'pct'])('the %s search lets even a long timeout end first', async (search) => {
  expect((await explore('trusts a long timeout', { search })).failure.trace).toContain('wait -> timed-out');
});

test.each(['exhaustive', 'pct'])('the %s search lets a notified thread wake at its deadline', async (search) => {
  expect((await explore('trusts that time is left', { search })).failure.trace).toContain('only when its time is up');
});

test.each(['an hour asleep', 'polls with pauses', 'busy until a deadline'])('%s takes no real time', async (name) => {
  expect(await explore(name)).toMatchObject({ status: 'passed', complete: true });
});
