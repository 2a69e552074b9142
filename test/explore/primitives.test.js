// A quick share of scripts/check-explorer-primitives.js.
import { afterAll, expect, test } from 'vitest';
import { reusableExplorer } from './checks/crew.js';
import { findPlanted, PLANTED_BUGS } from './checks/planted.js';
import { mutexCases, otherCases } from './fixtures/primitives.js';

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
