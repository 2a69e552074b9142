// Measures the virtual clock beside real threads, and how much faster than real time it plays. Build first, and give it
// an idle machine: on a busy one the real threads wait for cores.
//   node scripts/bench-virtual-clock.js [accuracy | speed]
// It exits with 1 if a figure differs by more than 10%, or a game is less than 50 times faster than its own time.
import { createPool, generateWorld, simulate, sweep } from 'chestlock';

const MOST_DIFFERENCE = 0.1;
const LEAST_SPEED_UP = 50;
const GAME_MS = 600_000;

const robots = (count) => Array.from({ length: count }, (_, seat) => ({ name: `Robot${seat + 1}` }));
const worldOf = (places) => generateWorld({ places, seed: 1 });

/** One seed draws the same holds and pauses on both clocks, so the two games differ only by what isn't modelled. */
async function accuracy() {
  const pool = createPool();
  const rows = [];
  for (const [players, places, holdMs, thinkMs, timing, moves] of [
    [2, 1, 10, 30, 'fixed', 40],
    [4, 1, 10, 20, 'exponential', 50],
    [16, 1, 10, 50, 'fixed', 15],
    [16, 4, 10, 20, 'exponential', 50],
    [8, 1, 50, 100, 'exponential', 8],
    [64, 1, 10, 500, 'fixed', 5],
  ]) {
    const world = worldOf(places);
    const game = { pool, strategies: ['random'], playerCounts: [players], world, holdMs, thinkMs, timing, moves };
    const measure = async (clock) => {
      const { cells } = await sweep({ ...game, clock, schedule: 'free', seeds: 1, profile: true });
      return { rate: cells[0].movesPerSecond, waitMs: cells[0].meanWaitMs };
    };
    const [real, virtual] = [await measure('real'), await measure('virtual')];
    const difference = virtual.rate / real.rate - 1;
    // A wait near 0 has no meaningful ratio, so waits are compared as part of a move's time at the chest.
    const waitDifference = (virtual.waitMs + holdMs) / (real.waitMs + holdMs) - 1;
    if (Math.max(Math.abs(difference), Math.abs(waitDifference)) > MOST_DIFFERENCE) process.exitCode = 1;
    rows.push({
      ...{ players, places, holdMs, thinkMs, timing },
      'real moves/s': Number(real.rate.toFixed(1)),
      'virtual moves/s': Number(virtual.rate.toFixed(1)),
      difference: `${(100 * difference).toFixed(1)}%`,
      'real wait ms': Number(real.waitMs.toFixed(1)),
      'virtual wait ms': Number(virtual.waitMs.toFixed(1)),
    });
  }
  await pool.close();
  console.table(rows);
}

/** Each game starts and ends its own 64 threads, and that is counted. */
async function speed() {
  const rows = [];
  for (const [holdMs, thinkMs] of [
    [100, 500],
    [10, 500],
  ]) {
    const moves = Math.ceil(GAME_MS / Math.max(64 * holdMs, holdMs + thinkMs));
    const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
    const { totalMoves, elapsedMs } = await simulate({
      players: robots(64),
      world: worldOf(1),
      holdMs,
      thinkMs,
      moves,
      seed: 1,
      clock: 'virtual',
    });
    const tookMs = performance.now() - startMs;
    const { user, system } = process.cpuUsage(startCpu);
    if (elapsedMs / tookMs < LEAST_SPEED_UP) process.exitCode = 1;
    rows.push({
      ...{ players: 64, holdMs, thinkMs, moves: totalMoves },
      'game s': Math.round(elapsedMs / 1000),
      'took s': Number((tookMs / 1000).toFixed(1)),
      'CPU s': Number(((user + system) / 1e6).toFixed(1)),
      'times faster': Math.round(elapsedMs / tookMs),
    });
  }
  console.table(rows);
}

const PARTS = { accuracy, speed };
const asked = process.argv.slice(2);
if (!asked.every((name) => Object.hasOwn(PARTS, name))) throw new Error('the parts are accuracy and speed');
for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[name]();
