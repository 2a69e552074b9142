// A function scenario beside fast-check's scheduler. Each draws random orders of the same async program.
import { anyTime, assertScenario } from '../../lib/explore/index.js';
import { type Runner, Unavailable } from '../harness/case.js';

/** Not a literal in `import()`, since only a checkout has the package. */
const FAST_CHECK = 'fast-check';
const TASKS = 4;
const WARM_UP_SCHEDULES = 2_000;

/** Tasks that each add a coin to a database by compare-and-set, and try again when they lose. */
async function addCoins(io: () => Promise<unknown>): Promise<void> {
  let gold = 0;
  async function addCoin(): Promise<void> {
    for (;;) {
      await io();
      const seen = gold;
      await io();
      if (gold !== seen) continue;
      gold = seen + 1;
      return;
    }
  }
  await Promise.all(Array.from({ length: TASKS }, addCoin));
  if (gold !== TASKS) throw new Error(`${TASKS - gold} coins were lost`);
}

/** `search` runs so many schedules from a seed. */
async function runnerOf(
  search: (schedules: number, seed: number) => Promise<unknown>,
  durationMs: number,
): Promise<Runner> {
  async function time(count: number, seed: number): Promise<{ count: number; ms: number }> {
    const startMs = performance.now();
    await search(count, seed);
    return { count, ms: performance.now() - startMs };
  }
  await time(WARM_UP_SCHEDULES, 0);
  const warm = await time(WARM_UP_SCHEDULES, 0);
  return { sample: (round) => time(Math.ceil((warm.count / warm.ms) * durationMs), round) };
}

export function startExplorer(durationMs: number): Promise<Runner> {
  return runnerOf(
    (maxSchedules, seed) => assertScenario(() => addCoins(anyTime), { search: 'random', maxSchedules, seed }),
    durationMs,
  );
}

export async function startFastCheck(durationMs: number): Promise<Runner> {
  const { assert, asyncProperty, scheduler }: typeof import('fast-check') = await import(FAST_CHECK).catch(() => {
    throw new Unavailable('the package is not installed');
  });
  const property = asyncProperty(scheduler(), (tasks) =>
    tasks.waitFor(addCoins(() => tasks.schedule(Promise.resolve()))),
  );
  return runnerOf((numRuns, seed) => assert(property, { numRuns, seed }), durationMs);
}
