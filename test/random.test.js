import { expect, test } from 'vitest';
import { createRandom, SeededRandom } from '../lib/random.ts';

const draws = (random, count = 20) => Array.from({ length: count }, () => random.int(1000));

test('one seed gives one sequence, and other seeds and streams give others', () => {
  expect(draws(createRandom(7))).toEqual(draws(createRandom(7)));
  const others = [createRandom(7), createRandom(8), createRandom(7, 1), createRandom(7 + 2 ** 32)];
  expect(new Set(others.map((random) => draws(random).join())).size).toBe(others.length);
});

test('a second generator on the same words carries on where the first stopped', () => {
  const words = new Int32Array(new SharedArrayBuffer(32));
  const first = draws(new SeededRandom(words, 4).seed(3), 10);
  expect([...first, ...draws(new SeededRandom(words, 4), 10)]).toEqual(draws(createRandom(3)));
});

test('draws are spread evenly', () => {
  const random = createRandom(1);
  const counts = new Array(10).fill(0);
  for (let draw = 0; draw < 100_000; draw++) counts[random.int(10)]++;
  for (const count of counts) expect(Math.abs(count - 10_000)).toBeLessThan(400);
});

test('nothing to choose from is undefined for pick and an error for int', () => {
  expect(createRandom(1).pick([])).toBeUndefined();
  expect(() => createRandom(1).int(0)).toThrow(/at least 1/);
});
