import { expect, test } from 'vitest';
import { curvesOf } from '../../lib/report/sweep/curves.ts';
import { sweptScale, valueScale } from '../../lib/report/sweep/page/scale.ts';
import { verdictOf } from '../../lib/report/sweep/verdict.ts';

const USUAL = { players: 1, lock: 'fair', holdMs: 10, thinkMs: 20, places: 1, movesPerSecond: 1 };
const cellWith = (fields) => ({ ...USUAL, threads: fields.players ?? 1, ...fields });

/** The sentence for throughputs at 1, 2, 4 and so on players. `last` is added to the last cell. */
function verdictOn(rates, last) {
  const cells = rates.map((movesPerSecond, at) =>
    cellWith({ players: 2 ** at, movesPerSecond, ...(at === rates.length - 1 && last) }),
  );
  const { curves, axis } = curvesOf(cells);
  return verdictOf(curves[0], axis);
}
const profiled = (utilisation, meanWaitMs) => ({ busiestLock: 'hall', utilisation, meanWaitMs });

test.each([
  [
    [33, 66, 98, 100],
    profiled(1, 50),
    'stops growing at 4 players, with 98 moves a second; at 8 players, "hall" is to blame, held 100% of the time',
  ],
  [
    [33, 66, 99],
    profiled(0.99, 10),
    'stops growing by 4 players, with 99 moves a second; "hall" is to blame, held 99% of the time',
  ],
  [
    [10, 20],
    profiled(0.2, 1),
    'still grows at 2 players, with 20 moves a second; no lock is to blame: the busiest is held 20% of the time, and threads wait 1% of their time',
  ],
  [
    [100, 50],
    profiled(0.5, 20),
    'stops growing at 1 player, with 100 moves a second, and falls to 50; at 2 players, "hall" is most to blame: it is held 50% of the time, and threads wait 50% of their time',
  ],
  [
    [100, 50],
    { movesPerSecondInterval: [0, 120] },
    'stops growing at 1 player, with 100 moves a second; at 2 players, only a profiled sweep can tell which lock is to blame',
  ],
  [
    [100],
    profiled(1, 0),
    'is 100 moves a second at 1 player; no lock is to blame: the busiest is held 100% of the time, and threads wait 0% of their time',
  ],
])('the sentence for %j', (rates, last, sentence) => {
  expect(verdictOn(rates, last)).toBe(`Throughput ${sentence}.`);
});

test.each([
  [
    [100, 130],
    [90, 170],
  ],
  [
    [100, 90],
    [40, 140],
  ],
])('%j with a last interval of %j tells nothing', (rates, movesPerSecondInterval) => {
  expect(verdictOn(rates, { movesPerSecondInterval })).toMatch(/^The intervals are too wide to tell/);
});

const shapeOf = (cells) => {
  const { axis, curves } = curvesOf(cells.map(cellWith));
  return [axis, ...curves.map(({ label, cells: own }) => `${label}: ${own.map((cell) => cell[axis])}`)];
};

test('the first axis that varies goes along the curves, and the others name them', () => {
  const grid = [8, 2].flatMap((places) =>
    ['fair', 'spin'].flatMap((lock) => [1, 5].map((holdMs) => ({ places, lock, holdMs }))),
  );
  expect(shapeOf(grid)).toEqual([
    'places',
    'lock fair, hold 1 ms: 2,8',
    'lock fair, hold 5 ms: 2,8',
    'lock spin, hold 1 ms: 2,8',
    'lock spin, hold 5 ms: 2,8',
  ]);
});

test('a limit on threads is one curve, also where there are fewer players', () => {
  const grid = [
    [1, 1],
    [2, 2],
    [4, 2],
    [8, 2],
  ].map(([players, threads]) => ({ players, threads }));
  expect(shapeOf(grid)).toEqual(['players', ': 1,2,4,8']);
  expect(shapeOf([...grid, { players: 4 }, { players: 8 }])).toEqual([
    'players',
    '2 threads: 1,2,4,8',
    'a thread each: 1,2,4,8',
  ]);
});

test('an axis is logarithmic where that spreads the values, and has room for them all', () => {
  const [doubling, even] = [sweptScale([1, 2, 4, 8, 16]), sweptScale([0, 5, 10])];
  expect([doubling.isLog, doubling.share(4), even.isLog, even.share(5)]).toEqual([true, 0.5, false, 0.5]);
  expect(valueScale([0, 3, 170], [190], doubling).ticks).toEqual([5, 10, 20, 50, 100, 200]);
  expect(valueScale([0.1, 0.3], [0.45], even).ticks).toEqual([0, 0.1, 0.2, 0.3, 0.4, 0.5]);
  expect(valueScale([0], [], even).share(0)).toBe(0);
});
