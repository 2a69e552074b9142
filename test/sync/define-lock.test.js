import { defineLock } from 'chestlock/sync';
import { expect, test } from 'vitest';
import sample from '../../examples/locks/three-state.js';

const methods = { lock() {}, unlock() {} };

test('the sample is a lock', () => {
  const words = new Int32Array(new SharedArrayBuffer(8));
  expect(defineLock(sample)).toBe(sample);
  sample.lock(words, 1);
  expect([sample.tryLock(words, 1), sample.tryLock(words, 0)]).toEqual([false, true]);
  sample.unlock(words, 1);
  expect(sample.tryLock(words, 1)).toBe(true);
});

test.each([
  [undefined, /must be an object/],
  [{ lock() {} }, /unlock must be a function/],
  [{ ...methods, tryLock: true }, /tryLock must be a function/],
  [{ ...methods, async lock() {} }, /not an async function/],
  [{ ...methods, words: 65 }, /from 1 to 64, not 65/],
  [{ ...methods, maxThreads: 1 }, /maxThreads must be a whole number of at least 2, not 1/],
  [{ ...methods, name: 1 }, /name must be a string/],
])('a malformed lock is refused: %#', (definition, message) => {
  expect(() => defineLock(definition)).toThrow(message);
});
