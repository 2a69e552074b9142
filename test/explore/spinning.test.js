import { expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

test('a spin lock is searched completely, within few steps', async () => {
  const outcome = await explore('spin lock', { maxSteps: 400, maxSchedules: 3000, maxSpins: 50, search: 'exhaustive' });
  expect(outcome).toMatchObject({ status: 'passed', complete: true });
});

test('a loop that writes while it waits passes, but not completely', async () => {
  const outcome = await explore('spin that writes', { maxSteps: 400, maxSchedules: 200 });
  expect(outcome).toMatchObject({ status: 'passed', complete: false });
});

test('a spin that nobody ends is a failure that names the word', async () => {
  const { failure } = await explore('spin for ever');
  expect(failure.kind).toBe('step-limit');
  expect(failure.message).toMatch(/ada spins on w\[0\] at .*behaviours\.js:\d+/);
});

test('threads that step aside for each other for ever are a livelock, with a short trace and replay string', async () => {
  const { failure } = await explore('polite livelock', { maxSteps: 1000 });
  expect(failure).toMatchObject({ kind: 'step-limit', message: expect.stringContaining('livelock') });
  expect(failure.trace.split('\n').length).toBeLessThan(20);
  expect(failure.trace).toMatch(/the last 6 lines repeat until the step limit \.\.\.$/);
  expect(failure.replay.length).toBeLessThan(40);
});

test('a bounded spin runs out, so that the code after it is searched', async () => {
  expect((await explore('bug behind a bounded spin')).failure?.kind).toBe('deadlock');
});

test('another thread may cut in at any turn of a bounded loop', async () => {
  expect((await explore('bug in the middle of a loop', { search: 'exhaustive' })).failure?.kind).toBe('assertion');
});

test('a loop longer than maxSpins is no livelock', async () => {
  const outcome = await explore('long bounded loop', { search: 'exhaustive' });
  expect(outcome).toMatchObject({ status: 'passed', complete: false });
});

test.each(['portfolio', 'exhaustive', 'pos'])(
  '%s cuts into a loop that counts its turns and then spins',
  async (search) => {
    expect((await explore('counts its turns, then spins', { search })).failure?.kind).toBe('assertion');
  },
);

test('a loop that counts its turns is covered only once each has been cut into, and the pass says so', async () => {
  const options = { search: 'exhaustive', maxSchedules: 500 };
  expect(await explore('counts its turns for ever', options)).toMatchObject({ status: 'passed', complete: false });
  expect(await explore('counts its turns for ever', { ...options, maxSpins: 20 })).toMatchObject({
    complete: true,
    assumptions: [expect.stringContaining('repeats 20 operations')],
  });
});
