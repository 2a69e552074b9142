// A quick share of scripts/check-explorer-soundness.js.
import { afterAll, expect, test } from 'vitest';
import { reusableExplorer } from './checks/reusable-explorer.js';
import { compareProgram, compareWithModel, compareWithUnreduced, PROGRAMS } from './checks/soundness.js';
import { MIXED_KINDS, RACY_KINDS } from './fixtures/programs.js';

const { explore, close } = reusableExplorer(PROGRAMS);
afterAll(close);

test.each([
  { programs: 20, longest: 4, maxPreemptions: 0 },
  { programs: 15, longest: 4, maxPreemptions: 1 },
  { programs: 8, longest: 3, maxPreemptions: 2 },
  { programs: 15, longest: 4, maxPreemptions: 1, kinds: RACY_KINDS },
  { programs: 10, longest: 3, maxPreemptions: 1, kinds: MIXED_KINDS, allowRaces: true },
  { programs: 4, longest: 2, maxPreemptions: 1, maxKills: 1 },
])('the reductions lose no outcome: %j', async ({ programs, ...settings }) => {
  for (let seed = 1; seed <= programs; seed++)
    expect(await compareWithUnreduced(explore, seed, settings)).toBeDefined();
});

const store = (word, value) => ({ kind: 'store', word, value });
const add = (word) => ({ kind: 'add', word, value: 1 });

test('a word that looked uncontended is searched again once it turns out not to be', async () => {
  const writer = [add(2), store(0, 1), store(1, 1), store(0, 0)];
  const reader = [{ kind: 'skipIf', word: 0, expected: 0 }, add(1)];
  expect(await compareProgram(explore, [writer, reader, [add(2)]], { maxPreemptions: 1 })).toMatchObject({
    outcomes: 6,
  });
});

test('states that differ only in the order of two stores are kept apart', async () => {
  const program = [[store(0, 1), add(1), add(1)], [store(0, 2), add(1), add(1)], []];
  expect(await compareProgram(explore, program, { maxPreemptions: 4 })).toMatchObject({ outcomes: 12 });
});

test.each([{ longest: 3 }, { longest: 3, kinds: MIXED_KINDS }, { longest: 3, kinds: MIXED_KINDS, allowRaces: true }])(
  'with no bound the search reaches exactly the outcomes and races of an independent model: %j',
  async (settings) => {
    let outcomes = 0;
    for (let seed = 1; seed <= 12; seed++) outcomes += await compareWithModel(explore, seed, settings);
    expect(outcomes).toBeGreaterThan(10);
  },
);
