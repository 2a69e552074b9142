import { createPool, generateWorld, simulate, sweep } from 'chestlock';
import { afterAll, describe, expect, test } from 'vitest';
import { cell, moduleOf, robot } from '../../games.js';

const pool = createPool();
afterAll(() => pool.close());

/** `sweep`, with the games that it played, in order. */
async function played(options) {
  const games = [];
  const summary = await sweep({ pool, seeds: 3, moves: 4, ...options, onGame: (game) => games.push(game) });
  const of = (name) => summary.cells[0].strategies.find((each) => each.name === name);
  return { summary, of, games: games.sort((a, b) => a.game - b.game) };
}

const idle = robot(() => {});
const named = (strategy, ...names) => names.map((name) => ({ name, strategy }));

test('plays every cell of the grid with every seed', async () => {
  const { summary, games } = await played({ playerCounts: [4, 2], locks: ['fair', 'spin'], firstSeed: 10 });
  expect(games.map(({ game }) => game)).toEqual(Array.from({ length: 54 }, (_, index) => index + 1));
  expect(new Set(games.map(({ seed }) => seed))).toEqual(new Set([10, 11, 12]));
  expect(summary.cells.map(({ players, lock, seeds, games }) => [players, lock, seeds, games])).toEqual([
    [2, 'fair', 3, 18],
    [2, 'spin', 3, 18],
    [4, 'fair', 3, 9],
    [4, 'spin', 3, 9],
  ]);
  expect(summary).toMatchObject({ games: 54, missing: 0, failedPlayers: 0, failedAudits: 0 });
});

test('gives the same games however many run at once, and on however many threads', async () => {
  const alone = await played({ jobs: 1 });
  const together = await played({ jobs: 3 });
  expect(together.games).toEqual(alone.games);
  expect(together.summary).toEqual(alone.summary);
  expect((await played({ threads: 3 })).summary.cells).toEqual(alone.summary.cells);
});

test('records enough to play a game again', async () => {
  const world = generateWorld({ places: 4, seed: 2 });
  const { seed, seats } = (await played({ world, moves: 30 })).games[4];
  const players = seats.map(({ name }) => ({ name, strategy: name }));
  const { standings } = await simulate({ pool, world, players, seed, moves: 30, schedule: 'turns' });
  expect(seats.some(({ money }) => money !== 100)).toBe(true);
  for (const { name, money } of seats) expect(standings.find((each) => each.name === name).money).toBe(money);
});

test.each([2, 3, 5])('gives nobody the first move more often, with %i players', async (players) => {
  const grab = robot((turn) => turn.withChest((chest) => void (chest.take().ok && chest.sell(turn.backpack[0]))));
  const world = cell([{ name: 'ruby', value: 30 }]);
  const strategies = named(grab, 'A', 'B', 'C');
  const { summary, games } = await played({ world, strategies, playerCounts: [players], moves: 1 });
  expect(games.every(({ seats }) => seats[0].money > 100)).toBe(true);
  for (const { winRate, meanMoney } of summary.cells[0].strategies) {
    expect(winRate).toBeCloseTo(1 / Math.min(players, 3));
    expect(meanMoney).toBe(summary.cells[0].strategies[0].meanMoney);
  }
});

test('shares the win of a tie', async () => {
  const { of } = await played({ strategies: named(idle, 'A', 'B') });
  expect(of('A')).toMatchObject({
    games: 6,
    wins: 0,
    ties: 6,
    winRate: 0.5,
    meanMoney: 100,
    moneyInterval: [100, 100],
  });
});

test('counts a failed player, who wins nothing', async () => {
  const broken = robot(() => {
    throw new Error('no idea');
  });
  const { summary, of } = await played({ strategies: [...named(idle, 'A'), ...named(broken, 'B')] });
  expect(summary).toMatchObject({ failedPlayers: 6, firstFault: { game: 1, seed: 1, message: 'B failed: no idea' } });
  expect([of('A').winRate, of('B').winRate, of('B').failures]).toEqual([1, 0, 6]);
});

test('carries on when a strategy ends its thread', async () => {
  const exits = robot(() => process.exit(3));
  const { summary, games } = await played({ strategies: ['greedy', ...named(exits, 'B')], seeds: 1 });
  expect(summary).toMatchObject({ games: 2, failedPlayers: 2, failedAudits: 0 });
  for (const { seats } of games) expect(seats.find(({ name }) => name === 'greedy').moves).toBe(4);
});

test('counts failed audits', async () => {
  const world = generateWorld({ places: 1, seed: 1 });
  const options = { world, strategies: ['random'], playerCounts: [4], schedule: 'seeded', moves: 30 };
  const { summary, games } = await played({ ...options, locks: ['adaptive', 'none'] });
  const failed = games.filter(({ audit }) => audit === 'failed').length;
  expect(failed).toBeGreaterThan(0);
  expect([summary.failedAudits, ...summary.cells.map(({ failedAudits }) => failedAudits)]).toEqual([failed, 0, failed]);
});

test('times games only under free', async () => {
  expect((await played({ schedule: 'free', seeds: 1 })).summary.cells[0].meanElapsedMs).toBeGreaterThan(0);
  expect((await played({ seeds: 1 })).games[0]).not.toHaveProperty('elapsedMs');
});

test("answers no strategy's question", async () => {
  const asks = robot((turn) => turn.withTerminal((terminal) => terminal.ask('Well? ')));
  expect((await played({ strategies: named(asks, 'A', 'B') })).summary).toMatchObject({ games: 6, failedPlayers: 0 });
});

test('stops at an error of onGame, and leaves the pool fit for use', async () => {
  const onGame = () => Promise.reject(new Error('disk full'));
  await expect(sweep({ pool, seeds: 1e6, onGame })).rejects.toThrow('disk full');
  expect((await played({})).summary.games).toBe(9);
});

test('plays nothing after its signal', async () => {
  expect(await sweep({ pool, seeds: 2, signal: AbortSignal.abort() })).toMatchObject({ games: 0, missing: 6 });
});

describe('refuses before any game', () => {
  test.each([
    [{ seeds: 1e9 }, /at most 100,000,000 games/],
    [{ strategies: named('random', ...Array.from({ length: 99 }, (_, n) => `S${n}`)), playerCounts: [50] }, /at most/],
    [{ seeds: 0 }, /seeds must be/],
    [{ sedes: 3 }, /unknown key "sedes"/],
    [{ strategies: ['greedy', 'greedy'] }, /"greedy" is given twice/],
    [{ strategies: ['human'] }, /human/],
    [{ strategies: [null] }, /must be an object/],
    [{ strategies: named('greedy', 'two\nlines') }, /one line/],
    [{ strategies: ['greedy', 'random', moduleOf('{}')], playerCounts: [1] }, /bad strategy module/],
    [{ locks: ['adaptive', moduleOf('{}')] }, /bad lock module/],
    [{ playerCounts: [2, 2] }, /given twice/],
    [{ shard: { index: 3, count: 2 } }, /from 1 to 2/],
    [{ format: 'xml' }, /jsonl, csv/],
  ])('case %#', async (options, message) => {
    let games = 0;
    const error = await sweep({ pool, ...options, onGame: () => games++ }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
    expect(games).toBe(0);
  });
});
