import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Unavailable } from '../../bench/harness/case.ts';
import { speedRatio, timeRatio } from '../../bench/harness/formulas.ts';
import { measure } from '../../bench/harness/measure.ts';
import { BUCKETS, bucketOf, percentileNs } from '../../bench/harness/waits.ts';
import { runChecked } from '../../bench/locks/job.ts';
import { locks } from '../../bench/suites/locks.ts';

const context = { signal: new AbortController().signal };

function scripted(name, counts, log = []) {
  const sample = async (round) => {
    log.push(name);
    return { count: counts[round], ms: 1000 };
  };
  return { name, start: async () => ({ sample }) };
}

function histogram(...waits) {
  const buckets = new Array(BUCKETS).fill(0);
  for (const ns of waits) buckets[bucketOf(ns)]++;
  return buckets;
}

test('entrants take turns, and a ratio is the median of the rounds, not a ratio of medians', async () => {
  const log = [];
  const entrants = [scripted('a', [10, 40, 100], log), scripted('b', [5, 50, 25], log)];
  const formulas = [speedRatio('a', 'b'), timeRatio('a', 'b')];
  const { rows, figures } = await measure('x', { entrants, formulas }, 3, context);
  expect(log.join('')).toBe('abbaab');
  expect(figures).toMatchObject([{ value: 2, range: [0.8, 4] }, { value: 0.5 }]);
  expect(rows[0].perSecond).toBeCloseTo(50);
  // t(2) = 4.303, and the standard error is 26.46.
  expect(rows[0].marginPercent).toBeCloseTo(227.7, 0);
});

test('a missing peer is skipped with its figures, and any other failure names the case and the row', async () => {
  const failing = (error) => ({ name: 'b', start: () => Promise.reject(error) });
  const run = (error) =>
    measure('x', { entrants: [scripted('a', [1, 1]), failing(error)], formulas: [speedRatio('a', 'b')] }, 2, context);
  expect(await run(new Unavailable('away'))).toMatchObject({
    rows: [{ name: 'a' }],
    skipped: [{ name: 'b', reason: 'away' }],
    figures: [],
  });
  await expect(run(new Error('broke'))).rejects.toMatchObject({ code: 'ERR_BENCH_FAILED', message: 'x, b: broke' });
});

test('a run is timed from its first start to its last end, and a lost count fails it', async () => {
  const threads = [
    { count: 30, startMs: 2, endMs: 9 },
    { count: 10, startMs: 1, endMs: 5 },
  ];
  const run = (counter) => runChecked(async () => ({ counter, cpuMs: 1, threads }), { threads: 2 });
  expect(await run(40)).toEqual({ count: 40, ms: 8, cpuMs: 1, fairness: 0.8 });
  const excused = await runChecked(async () => ({ counter: 39, threads }), { mayFail: true });
  expect(excused.fault).toContain('two threads in at once');
  await expect(run(39)).rejects.toThrow('after 40 passes the counter is 39');
});

test('a percentile is within a bucket of the wait that it stands for', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 32 - 1 }), fc.nat(31), (whole, shift) => {
      const ns = whole >>> shift;
      expect(Math.abs(percentileNs(histogram(ns), 0.5) - ns)).toBeLessThanOrEqual(ns / 32);
    }),
    { seed: 1 },
  );
  const waits = histogram(...new Array(98).fill(10), 20, 1e12);
  expect([0.5, 0.99].map((share) => percentileNs(waits, share))).toEqual([10, 20]);
});

test('the geometric mean is given only when all nine cases ran', () => {
  const nine = ['empty', 'short', 'long'].flatMap((work, index) =>
    [2, 4, 16].map((threads) => ({
      id: `locks/${work}/${threads}`,
      figures: [{ name: 'speed of adaptive / pthread', value: 2 ** index }],
    })),
  );
  const outsider = { ...nine[0], id: 'locks/empty/8' };
  expect(locks.conclude([...nine, outsider]).figures.map(({ value }) => value)).toEqual([1, expect.closeTo(2)]);
  expect(locks.conclude([...nine.slice(1), outsider])).toBeUndefined();
});
