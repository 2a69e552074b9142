import { describe, expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';

const explore = behaviourExplorer();

describe.each(['portfolio', 'exhaustive', 'pct', 'pos', 'random'])('the %s search', (search) => {
  test('finds a lost update, and shrinks it to one preemption', async () => {
    expect((await explore('lost update', { search })).failure).toMatchObject({ kind: 'assertion', preemptions: 1 });
  });

  test('passes the mended scenario, and is complete only if it is systematic', async () => {
    const complete = search === 'portfolio' || search === 'exhaustive';
    expect(await explore('atomic add', { search, maxSchedules: 200 })).toMatchObject({ status: 'passed', complete });
  });

  test('gives one outcome for one seed', async () => {
    const options = { search, seed: 7, maxPreemptions: 3 };
    const outcome = await explore('three preemptions', options);
    expect(outcome.status).toBe('failed');
    expect(await explore('three preemptions', options)).toEqual(outcome);
  });
});

test('a search is complete only for the bound that it reports', async () => {
  const bound = { maxPreemptions: 2, maxKills: 0, maxSpins: 1000 };
  expect(await explore('three preemptions', { search: 'exhaustive' })).toMatchObject({ complete: true, bound });
  expect((await explore('three preemptions', { search: 'exhaustive', maxPreemptions: 3 })).failure.preemptions).toBe(3);
});

test('the portfolio samples beyond the bound', async () => {
  expect((await explore('three preemptions')).status).toBe('failed');
});

test('a search that runs out of schedules is not complete', async () => {
  const { schedules } = await explore('spin lock', { search: 'exhaustive', maxPreemptions: 1 });
  const limited = (maxSchedules) => explore('spin lock', { search: 'exhaustive', maxPreemptions: 1, maxSchedules });
  expect(await limited(schedules)).toMatchObject({ schedules, complete: true });
  expect(await limited(schedules - 1)).toMatchObject({ schedules: schedules - 1, complete: false });
});

test('threads that share nothing are not interleaved', async () => {
  const outcome = await explore('independent', { search: 'exhaustive', maxPreemptions: Number.POSITIVE_INFINITY });
  expect(outcome).toMatchObject({ complete: true, schedules: 6 });
});

test.each(['methods kept in constants', 'views of other widths', 'cloned buffer'])(
  'the exhaustive search sees the conflict through %s',
  async (name) => {
    expect((await explore(name, { search: 'exhaustive' })).failure?.kind).toBe('assertion');
  },
);

test.each([
  'own copy of plain state',
  'own copy of tangled state',
  'bad arguments',
  "Node's own Atomics",
  'mutex in own buffer',
])('%s passes', async (name) => {
  expect(await explore(name, { search: 'exhaustive' })).toMatchObject({ status: 'passed', complete: true });
});

test('anything thrown is a failure', async () => {
  expect((await explore('throws null')).failure).toMatchObject({ kind: 'assertion', message: 'ada threw: null' });
});
