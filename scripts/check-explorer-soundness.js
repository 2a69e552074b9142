// Tests the exhaustive search on seeded random programs: against itself without reductions, at several bounds and with
// kills, against independent models, and against real runs. Usage: node scripts/check-explorer-soundness.js [PROGRAMS]
// [FIRST_SEED] [PATTERN], where the pattern picks checks by their titles.
import {
  compareLoopsWithUnreduced,
  compareOneLoop,
  compareTwoLoops,
  compareWithRealNode,
  LOOP_PROGRAMS,
} from '../test/explore/checks/loop-soundness.js';
import { withRealNode } from '../test/explore/checks/real-node.js';
import { withExplorer } from '../test/explore/checks/reusable-explorer.js';
import { compareWithModel, compareWithUnreduced, PROGRAMS } from '../test/explore/checks/soundness.js';
import { MIXED_KINDS, RACY_KINDS } from '../test/explore/fixtures/programs.js';

const [count = 100, firstSeed = 1] = process.argv.slice(2, 4).map(Number);
const chosen = new RegExp(process.argv[4] ?? '');
/** A program whose unreduced search is longer than this is left out. */
const maxSchedules = 10_000;

/** Runs one comparison for each seed, and prints the sums of the figures that it gives. */
async function check(what, settings, compare) {
  const title = `${what} ${JSON.stringify(settings, (key, value) => (key === 'kinds' ? [...new Set(value)].join() : value))}`;
  if (!chosen.test(title)) return;
  const totals = { programs: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const compared = await compare(seed, settings);
    if (compared === undefined) continue;
    const figures = { programs: 1, ...(typeof compared === 'number' ? { outcomes: compared } : compared) };
    for (const [name, number] of Object.entries(figures)) totals[name] = (totals[name] ?? 0) + number;
  }
  console.log(`${title}: agree, ${JSON.stringify(totals)}`);
}

await withExplorer(PROGRAMS, async (explore) => {
  for (const settings of [
    { longest: 4, maxPreemptions: 0 },
    { longest: 4, maxPreemptions: 1 },
    { longest: 3, maxPreemptions: 2 },
    { longest: 2, maxPreemptions: 3 },
    { longest: 4, maxPreemptions: 1, kinds: RACY_KINDS },
    { longest: 3, maxPreemptions: 2, kinds: MIXED_KINDS, allowRaces: true },
    { longest: 3, maxPreemptions: 0, maxKills: 2 },
    { longest: 2, maxPreemptions: 1, maxKills: 1 },
  ]) {
    await check('threads, unreduced', settings, (seed) =>
      compareWithUnreduced(explore, seed, { ...settings, maxSchedules }),
    );
  }
  for (const settings of [
    { longest: 3 },
    { longest: 3, kinds: MIXED_KINDS },
    { longest: 3, kinds: MIXED_KINDS, allowRaces: true },
  ]) {
    await check('threads, model', settings, (seed) => compareWithModel(explore, seed, settings));
  }
});

await check('one loop, model', { size: 6 }, (seed, { size }) => compareOneLoop(seed, size));
await withExplorer(LOOP_PROGRAMS, async (explore) => {
  await check('two loops, model', { size: 6 }, (seed, { size }) => compareTwoLoops(explore, seed, size));
  for (const settings of [
    { size: 7, maxPreemptions: 0 },
    { size: 6, maxPreemptions: 1 },
    { size: 5, maxPreemptions: 2 },
    { size: 4, maxPreemptions: 1, maxKills: 1 },
  ]) {
    await check('two loops, unreduced', settings, (seed) =>
      compareLoopsWithUnreduced(explore, seed, { ...settings, maxSchedules }),
    );
  }
  await withRealNode(async (outcomesOnNode) => {
    for (const threads of [1, 2]) {
      await check('loops, real Node', { size: 6, threads, runs: 12 }, (seed, settings) =>
        compareWithRealNode(explore, outcomesOnNode, seed, settings),
      );
    }
  });
});
