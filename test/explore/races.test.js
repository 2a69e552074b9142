import { tracked } from 'chestlock/explore';
import { expect, test } from 'vitest';
import { behaviourExplorer } from './checks/behaviours.js';
import { cells } from './fixtures/cells.js';

const explore = behaviourExplorer();

test('a race names both accesses and their lines', async () => {
  const { failure } = await explore('publishes too early', { search: 'exhaustive' });
  expect(failure.kind).toBe('race');
  expect(failure.message).toMatch(/ada writes data\[0\] at .*behaviours\.js:\d+\n {2}bo reads data\[0\] at .*:\d+$/);
  expect(failure.trace).toContain('write data[0] = 1.5');
});

test('allowRaces explores a race to what it breaks', async () => {
  expect((await explore('plain lost update')).failure.kind).toBe('race');
  const { failure } = await explore('plain lost update', { allowRaces: true });
  expect(failure).toMatchObject({ kind: 'assertion', message: expect.stringContaining('1 !== 2') });
  expect((await explore('plain lost update', { replay: failure.replay })).failure).toEqual(failure);
});

test('a pass with allowRaces says what it assumes of the hardware', async () => {
  expect(await explore('plain against atomic', { allowRaces: true })).toMatchObject({
    complete: true,
    assumptions: [expect.stringContaining('Racing accesses')],
  });
});

test('a plain access races with an atomic one', async () => {
  expect((await explore('plain against atomic')).failure.message).toContain('ada writes w[0] atomically');
});

test.each(['publishes in order', 'publishes by notify', 'neighbouring bytes'])('%s is no race', async (name) => {
  expect(await explore(name)).toMatchObject({ status: 'passed', complete: true });
});

test('a tracked array behaves as the typed array that it wraps', () => {
  const use = (array) => {
    array.set([10, 9, 8], 1);
    array.subarray(3).fill(7);
    array[0] = 2 ** 32 + 5;
    array.sort();
    const copies = [array.slice(1, 3), array.map((value) => -value), array.filter((value) => value > 7)];
    return [[...array], ...copies, array.length, array.byteLength, array[9], array.indexOf(9), `${array}`];
  };
  expect(use(tracked(cells(5)))).toEqual(use(cells(5)));
});

test('only shared typed arrays can be tracked', () => {
  for (const value of [new Int32Array(1), [], undefined, new SharedArrayBuffer(4)]) {
    expect(() => tracked(value)).toThrow('must be a typed array on a SharedArrayBuffer');
  }
});
