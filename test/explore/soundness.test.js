// A quick share of scripts/check-explorer-soundness.js.
import { afterAll, expect, test } from 'vitest';
import { reusableExplorer } from './checks/crew.js';
import { compareWithModel, compareWithUnreduced, PROGRAMS } from './checks/soundness.js';

const { explore, close } = reusableExplorer(PROGRAMS);
afterAll(close);

test.each([
  { programs: 20, longest: 4, maxPreemptions: 0 },
  { programs: 15, longest: 4, maxPreemptions: 1 },
  { programs: 8, longest: 3, maxPreemptions: 2 },
  { programs: 4, longest: 2, maxPreemptions: 1, maxKills: 1 },
])('the reductions lose no outcome: %o', async ({ programs, ...settings }) => {
  for (let seed = 1; seed <= programs; seed++)
    expect(await compareWithUnreduced(explore, seed, settings)).toBeDefined();
});

test('with no bound the search reaches exactly the outcomes of an independent model', async () => {
  let outcomes = 0;
  for (let seed = 1; seed <= 12; seed++) outcomes += await compareWithModel(explore, seed, 3);
  expect(outcomes).toBeGreaterThan(50);
});
