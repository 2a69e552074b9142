import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPool, generateWorld, mergeSweeps, sweep } from 'chestlock';
import { afterAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../../cli/chestlock.js';
import { cell, robot, sharedWords } from '../../games.js';

const pool = createPool();
afterAll(() => pool.close());

const GRID = {
  clock: 'virtual',
  world: cell(),
  playerCounts: [1, 3],
  holdMs: [0.5, 4],
  thinkMs: 2,
  moves: 10,
  seeds: 2,
};
const run = (options) => sweep({ pool, jobs: 1, ...GRID, ...options });
const file = (name) => join(scratchFolder(), name);
const read = (path) => readFileSync(path, 'utf8');

test('has a cell for each combination of its lists, and counts of threads that come to the same are one', async () => {
  const world = [2, 1].map((places) => generateWorld({ places, seed: 1 }));
  const { cells } = await run({ world, holdMs: [4, 1], thinkMs: [0, 2], threads: [2, 1], seeds: 1, moves: 2 });
  const all = ['1 1', '3 1', '3 2'].flatMap((start) =>
    ['1', '2'].flatMap((places) => ['1 0', '1 2', '4 0', '4 2'].map((times) => `${start} ${places} ${times}`)),
  );
  expect(
    cells.map((each) => ['players', 'threads', 'places', 'holdMs', 'thinkMs'].map((key) => each[key]).join(' ')),
  ).toEqual(all);
  for (const { players, threads, places, theory } of cells)
    expect(theory !== undefined).toBe(places === 1 && threads === players);
});

test('lets players contend on the virtual clock, and tells waits only if it is profiled', async () => {
  const crowded = { playerCounts: [3], holdMs: 4 };
  const [plain] = (await run(crowded)).cells;
  expect(plain).toMatchObject({ movesPerSecond: 250, movesPerSecondInterval: [250, 250], meanElapsedMs: 120 });
  expect(plain).not.toHaveProperty('meanWaitMs');
  expect((await run({ ...crowded, profile: true })).cells).toMatchObject([
    {
      ...plain,
      meanWaitMs: 6,
      longestWaitMs: 6,
      utilisation: 1,
      busiestLock: expect.stringContaining('cell'),
    },
  ]);
});

test("a cell's throughput is the harmonic mean of its seeds', with Student's interval", async () => {
  const rates = [];
  const onGame = ({ movesPerSecond }) => rates.push(movesPerSecond);
  const { cells } = await run({ playerCounts: [2], holdMs: 1, timing: 'exponential', seeds: 3, moves: 50, onGame });
  const mean = 3 / rates.reduce((sum, rate) => sum + 1 / rate, 0);
  const margin =
    4.3027 * mean ** 2 * Math.sqrt(rates.reduce((sum, rate) => sum + (1 / rate - 1 / mean) ** 2, 0) / 2 / 3);
  expect(margin).toBeGreaterThan(1);
  expect(cells[0].movesPerSecond).toBeCloseTo(mean);
  expect(cells[0].movesPerSecondInterval).toEqual([expect.closeTo(mean - margin), expect.closeTo(mean + margin)]);
});

test('the rush at the start and the stragglers at the end are in no figure', async () => {
  const [figures] = (await run({ playerCounts: [4], holdMs: 1, thinkMs: 9, profile: true })).cells;
  expect(figures).toMatchObject({ movesPerSecond: 400, meanWaitMs: 0, longestWaitMs: 0, utilisation: 0.4 });
});

test('fairness tells a lock that has favourites from one that has none', async () => {
  const { cells } = await run({ playerCounts: [4], locks: ['tas', 'ticket'], holdMs: 1, thinkMs: 0, profile: true });
  expect(cells[0].fairness).toBeLessThan(0.97);
  expect(cells[1].fairness).toBeGreaterThan(0.99);
  // Three of the four are always waiting, however long some of them have to.
  expect(cells.map(({ meanWaitMs }) => meanWaitMs)).toEqual([3, 3]);
  expect(cells[0].longestWaitMs).toBeGreaterThan(cells[1].longestWaitMs);
});

test.each([
  [{ locks: ['global', 'none'] }],
  [{ strategies: ['trader'] }],
  [{ schedule: 'turns', threads: 3 }],
  [{ holdMs: 0, thinkMs: 0 }],
])('has no theory for %j', async (options) => {
  const { cells } = await run({ playerCounts: [3], seeds: 1, ...options });
  expect(cells.filter(({ theory }) => theory)).toEqual([]);
});

test('on the real clock, each cell is warmed up by a game that is not recorded', async () => {
  const data = sharedWords();
  const strategies = [{ name: 'A', strategy: robot((turn) => Atomics.add(turn.data, 0, 1)), data }];
  const options = { strategies, playerCounts: [1], holdMs: 0, thinkMs: 0.01, moves: 2 };
  await run(options);
  expect(Atomics.exchange(data, 0, 0)).toBe(4);
  const moved = [];
  const { games, cells } = await run({
    ...options,
    clock: 'real',
    schedule: 'free',
    onGame: () => moved.push(Atomics.exchange(data, 0, 0)),
  });
  // On a busy machine the warm-up may be stopped before its second move.
  expect([games, moved[0] > 2, moved[1]]).toEqual([2, true, 2]);
  expect(cells[0].movesPerSecond).toBeGreaterThan(0);
});

describe.each(['jsonl', 'csv'])('in %s', (format) => {
  const options = { timing: 'exponential', profile: true };

  test('it is resumed wherever it was cut, continued with more seeds, and merged from shards', async () => {
    const whole = file(`whole.${format}`);
    const summary = await run({ ...options, out: whole });
    const text = read(whole);
    for (let cut = 3; cut < 140; cut++) {
      const out = file(`cut.${format}`);
      writeFileSync(out, text.slice(0, -cut));
      expect(await mergeSweeps([out])).toMatchObject({ games: 7 });
      if (cut % 60 === 3) expect([await run({ ...options, out }), read(out)]).toEqual([summary, text]);
    }

    const out = file(`grown.${format}`);
    await run({ ...options, out, seeds: 1 });
    expect([await run({ ...options, out }), read(out)]).toEqual([summary, text]);

    const shards = [2, 1].map((index) => ({ out: file(`${index}.${format}`), shard: { index, count: 2 } }));
    for (const shard of shards) await run({ ...options, ...shard, jobs: 2 });
    expect(await mergeSweeps(shards.map((shard) => shard.out))).toEqual(summary);
  });

  test('a changed figure is refused, and so is another clock or timing', async () => {
    const out = file(`games.${format}`);
    await run({ ...options, out, seeds: 1 });
    for (const other of [
      { clock: 'real', schedule: 'free', strategies: ['random'] },
      { timing: 'fixed' },
      { holdMs: [0.5, 5] },
    ]) {
      await expect(run({ ...options, out, seeds: 1, ...other })).rejects.toThrow(/another sweep/);
    }
    writeFileSync(out, read(out).replace('0.5,', '0.6,'));
    await expect(mergeSweeps([out])).rejects.toThrow(/was changed/);
  });
});

test.each([
  [{ holdMs: [] }, /at least one/],
  [{ holdMs: [1, 1] }, /holdMs "1" is given twice/],
  [{ thinkMs: [1, -1] }, /thinkMs must be/],
  [{ threads: [0] }, /threads must be/],
  [{ world: [cell(), cell()] }, /places "1" is given twice/],
  [{ playerCounts: [2, 300] }, /each of 300 players needs a thread/],
  [{ locks: ['peterson'] }, /at most 2 threads/],
  [{ profile: 'yes' }, /true or false/],
  [{ holdMs: [...Array(100).keys()], thinkMs: [...Array(6).keys()] }, /at most 1,000 cells, and its lists make 1,200/],
])('refuses bad lists before any game (%#)', async (options, message) => {
  const onGame = () => expect.unreachable();
  await expect(run({ ...options, onGame })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
