// A quick share of the checks of event loops in scripts/check-explorer-soundness.js.
import { afterAll, expect, test } from 'vitest';
import { compareLoopsWithUnreduced, compareOneLoop, compareTwoLoops, LOOP_PROGRAMS } from './checks/loop-soundness.js';
import { reusableExplorer } from './checks/reusable-explorer.js';

const { explore, close } = reusableExplorer(LOOP_PROGRAMS);
afterAll(close);

async function sumOverSeeds(seeds, compare) {
  let sum = 0;
  for (let seed = 1; seed <= seeds; seed++) sum += await compare(seed);
  return sum;
}

test('one loop has exactly the outcomes of an independent model', async () => {
  expect(await sumOverSeeds(30, (seed) => compareOneLoop(seed, 5))).toBeGreaterThan(30);
});

test('so do two loops that send each other messages', async () => {
  expect(await sumOverSeeds(10, (seed) => compareTwoLoops(explore, seed, 5))).toBeGreaterThan(10);
});

test('the reductions lose no outcome of two loops', async () => {
  const compare = async (seed) =>
    (await compareLoopsWithUnreduced(explore, seed, { size: 4, maxPreemptions: 1 })).outcomes;
  expect(await sumOverSeeds(10, compare)).toBeGreaterThan(10);
});
