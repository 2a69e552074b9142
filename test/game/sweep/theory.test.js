// The virtual clock beside queueing theory, which is worked out here apart from the library's own formulas.
// Starting 256 threads alone takes 20 CPU-seconds, so the largest games are left to `npm run test:scale`.
import { createPool, sweep } from 'chestlock';
import { afterAll, expect, test } from 'vitest';
import { cell } from '../../games.js';

const isFull = process.env.FULL_SCALE === '1';
const COUNTS = isFull ? [1, 2, 4, 8, 16, 32, 64, 128, 256] : [1, 2, 4, 8];
const LIMIT_MS = isFull ? 1_800_000 : 60_000;
const HOLD_MS = 10;
/** The chest becomes the bottleneck halfway through the counts. */
const THINK_MS = isFull ? 200 : 20;

const pool = createPool();
afterAll(() => pool.close(), LIMIT_MS);

async function measure(players, options) {
  const game = { world: cell(), clock: 'virtual', holdMs: HOLD_MS, thinkMs: THINK_MS, profile: true };
  const { cells, failedPlayers, failedAudits } = await sweep({
    pool,
    ...game,
    playerCounts: [players],
    seeds: 1,
    jobs: 1,
    ...options,
  });
  expect([failedPlayers, failedAudits]).toEqual([0, 0]);
  return cells[0];
}

test.each(COUNTS)(
  'with fixed times, %i players make min(N / (S + Z), 1 / S) moves',
  { timeout: LIMIT_MS },
  async (players) => {
    const perMs = Math.min(players / (HOLD_MS + THINK_MS), 1 / HOLD_MS);
    // By Little's law.
    const waitMs = players / perMs - THINK_MS - HOLD_MS;
    const { movesPerSecond, meanWaitMs, theory } = await measure(players, { moves: 30 });
    expect(movesPerSecond / 1000 / perMs).toBeCloseTo(1, 2);
    expect(Math.abs(meanWaitMs - waitMs)).toBeLessThanOrEqual(0.01 * waitMs + 1e-9);
    expect([theory.movesPerSecond, theory.meanWaitMs]).toEqual([expect.closeTo(perMs * 1000), expect.closeTo(waitMs)]);
  },
);

/** From the stationary distribution of the number of players at the chest, to which mean value analysis must come. */
function machineRepairModel(players) {
  const logWeights = [0];
  for (let queued = 1; queued <= players; queued++) {
    logWeights.push(logWeights.at(-1) + Math.log(((players - queued + 1) * HOLD_MS) / THINK_MS));
  }
  const idle = 1 / logWeights.reduce((sum, log) => sum + Math.exp(log), 0);
  const perMs = (1 - idle) / HOLD_MS;
  return { perMs, waitMs: players / perMs - THINK_MS - HOLD_MS };
}

test.each(COUNTS)(
  'with exponential times, %i players agree with mean value analysis',
  { timeout: LIMIT_MS },
  async (players) => {
    const { perMs, waitMs } = machineRepairModel(players);
    const moves = Math.ceil((isFull ? 24_000 : 4000) / players);
    const { movesPerSecond, meanWaitMs, theory } = await measure(players, { timing: 'exponential', moves });
    expect(Math.abs(movesPerSecond / 1000 / perMs - 1)).toBeLessThan(isFull ? 0.02 : 0.04);
    expect(Math.abs(meanWaitMs - waitMs)).toBeLessThanOrEqual(0.1 * waitMs + 1e-9);
    expect([theory.movesPerSecond, theory.meanWaitMs]).toEqual([expect.closeTo(perMs * 1000), expect.closeTo(waitMs)]);
  },
);
