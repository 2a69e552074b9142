// Tests the exhaustive search on seeded random programs: against itself without reductions, at several bounds and with
// kills, and against an independent model. Usage: node scripts/check-explorer-soundness.js [PROGRAMS] [FIRST_SEED]
import { withExplorer } from '../test/explore/checks/crew.js';
import { compareWithModel, compareWithUnreduced, PROGRAMS } from '../test/explore/checks/soundness.js';

const [count = 100, firstSeed = 1] = process.argv.slice(2).map(Number);
const seeds = Array.from({ length: count }, (_, index) => firstSeed + index);
const SETTINGS = [
  { longest: 4, maxPreemptions: 0 },
  { longest: 4, maxPreemptions: 1 },
  { longest: 3, maxPreemptions: 2 },
  { longest: 2, maxPreemptions: 3 },
  { longest: 4, maxPreemptions: 1, racy: true },
  { longest: 3, maxPreemptions: 0, maxKills: 2 },
  { longest: 2, maxPreemptions: 1, maxKills: 1 },
];

await withExplorer(PROGRAMS, async (explore) => {
  for (const settings of SETTINGS) {
    const totals = { programs: 0, outcomes: 0, failing: 0, reduced: 0, unreduced: 0 };
    for (const seed of seeds) {
      const compared = await compareWithUnreduced(explore, seed, { ...settings, maxSchedules: 10_000 });
      for (const [name, number] of Object.entries(compared ? { ...compared, programs: 1 } : {})) totals[name] += number;
    }
    const { programs, outcomes, failing, reduced, unreduced } = totals;
    console.log(
      `${JSON.stringify(settings)}: ${programs} programs agree on ${outcomes} outcomes and ${failing} failures, in ${reduced} schedules against ${unreduced}; ${count - programs} were too long to compare`,
    );
  }
  let outcomes = 0;
  for (const seed of seeds) outcomes += await compareWithModel(explore, seed, 3);
  console.log(`no bound: ${count} programs agree with the model on ${outcomes} outcomes`);
});
