import { expect, test } from 'vitest';
import { measure } from '../../bench/harness/measure.ts';
import { Scope } from '../../bench/harness/scope.ts';
import { gameGrowth, loadGrowth, scriptGrowth } from '../../bench/scale/growth.ts';
import { crowd, secondThread } from '../../bench/scale/threads.ts';

const { signal } = new AbortController();
const memory = { name: 'peak', unit: 'MB', value: (large) => large };

test.each([
  ['a game', gameGrowth('robots', { places: 5, robots: 1, threads: 1, moves: 5 }, memory), 2],
  ['scripts', scriptGrowth(50), 2],
  ['world files', loadGrowth(5), 1],
  ['a second thread', secondThread(5), 3],
  ['a crowd', crowd(4), 2],
])('the case of %s gives all its figures at a small size', async (_, work, count) => {
  const { rows, figures } = await Scope.around((scope) =>
    measure('x', work, 1, { durationMs: 1, scope, suiteScope: scope, signal }),
  );
  expect(rows).toHaveLength(work.entrants.length);
  expect(figures.map(({ value }) => Number.isFinite(value) && value > 0)).toEqual(new Array(count).fill(true));
});
