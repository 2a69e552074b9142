import { expect, test } from 'vitest';
import { ThreadTable } from '../../lib/sync/core/thread-table.ts';
import { runScript } from './fixtures/run-script.js';

test.each([
  ['under --jitless', { nodeFlags: ['--jitless'] }],
  ['when the WebAssembly memory is refused', { args: ['refuse'] }],
])('locks fall back to Atomics %s', async (_, options) => {
  expect(await runScript('fallback.js', options)).toEqual({
    backends: ['atomics', 'atomics', 'atomics'],
    count: 10_000,
  });
});

test('dropped locks are reused or freed, and one whose handle is kept stays valid', async () => {
  const { backends, grownBytes, isKeptHeld } = await runScript('many-locks.js', { nodeFlags: ['--expose-gc'] });
  expect({ backends, isKeptHeld }).toEqual({ backends: ['wasm', 'atomics'], isKeptHeld: true });
  // The last 300,000 locks took 19 MB.
  expect(grownBytes).toBeLessThan(10e6);
});

test('the thread table reuses the records of ended threads, and remembers that they ended', () => {
  const table = ThreadTable.create(1);
  table.join(1, 0);
  for (let thread = 2; thread < 20_000; thread += 2) {
    table.join(thread, 1);
    table.join(thread + 1, thread);
    table.markEnded(thread);
  }
  expect(table.used).toBe(3);
  expect([1, 2, 3, 19_999, 20_000].map((thread) => table.hasEnded(thread, true))).toEqual([
    false,
    true,
    true,
    true,
    false,
  ]);
});
