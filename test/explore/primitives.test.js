// A quick share of scripts/check-explorer-primitives.js.
import { afterAll, expect, test } from 'vitest';
import { findPlanted, PLANTED_BUGS } from './checks/planted.js';
import { reusableExplorer } from './checks/reusable-explorer.js';
import { asyncCases, mutexCases, otherCases, searchOf } from './fixtures/primitives.js';

const { explore, close } = reusableExplorer(new URL('./fixtures/primitives.js', import.meta.url));
afterAll(close);

async function expectComplete(options) {
  const outcome = await explore({ search: 'exhaustive', maxSchedules: Number.POSITIVE_INFINITY, ...options });
  expect(outcome.failure).toBeUndefined();
  expect(outcome.complete).toBe(true);
}

test.each(Object.keys(mutexCases))('%s passes every schedule with two preemptions', (data) => expectComplete({ data }));

test.each(Object.keys(otherCases))('%s passes every schedule with one preemption', (data) =>
  expectComplete({ data, maxPreemptions: 1 }),
);

test('Mutex passes every schedule with one preemption and a kill', () =>
  expectComplete({ data: 'Mutex adaptive', maxPreemptions: 1, maxKills: 1 }));

test.each(PLANTED_BUGS.slice(0, 2))('the search fails if $bug', async (planted) => {
  expect((await findPlanted(planted)).failure.message).toContain('a wake-up was lost');
});

test.each(Object.keys(asyncCases))('%s passes every schedule without a preemption', (data) =>
  expectComplete({ data, maxPreemptions: 0 }),
);

test.each([
  'async Mutex, the middle of the line, timeout',
  'async Mutex, the first in line, abort',
  'async Mutex, a blocking call beside an heir',
  'async RwLock, a reader, timeout',
  'async Semaphore, abort',
])('%s passes every schedule with two preemptions', (data) => expectComplete(searchOf(data)));

test('a task repairs an RwLock alone, wherever its writer is killed', () =>
  expectComplete({ ...searchOf('async RwLock, a read during a repair', 1), maxPreemptions: 0 }));

test("the search fails if a task that gives up keeps an RwLock's gate", () =>
  findPlanted(PLANTED_BUGS.find(({ bug }) => bug === 'a task that gives up keeps the gate of an RwLock')));
