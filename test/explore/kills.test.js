import { expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

test('nobody is killed unless asked for', async () => {
  expect(await explore('no recovery')).toMatchObject({ status: 'passed', complete: true });
});

test.each(['exhaustive', 'pos'])(
  "the %s search kills a lock's holder, and the next thread learns of it",
  async (search) => {
    const { failure } = await explore('no recovery', { search, maxKills: 1 });
    expect(failure.message).toMatch(/(ada|bo) ended while holding Mutex "vault"/);
    expect(failure.trace).toContain('(is killed)');
  },
);

test('a kill can come between two writes', async () => {
  expect((await explore('empty recovery', { maxKills: 1 })).failure.message).toContain('half written');
});

test("a killed thread's finally block has no effect, and check is told who died", async () => {
  const outcome = await explore('finally does not run', { search: 'exhaustive', maxKills: 1, maxSchedules: 5000 });
  expect(outcome).toMatchObject({ status: 'passed', complete: true, bound: { maxKills: 1 } });
});
