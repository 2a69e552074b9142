import { expect, test } from 'vitest';
import { runScript } from './fixtures/run-script.js';

test('a short soak, with threads terminated at random moments, ends with every invariant kept', async () => {
  const { seed, targets } = await runScript('../../../scripts/soak-locks.js', {
    args: ['--kills', '15', '--seed', '1', '--json'],
  });
  expect(seed).toBe(1);
  expect(targets.map(({ name, kills, problems }) => [name, kills, problems])).toEqual(
    ['adaptive', 'fair', 'spin', 'RwLock', 'Channel'].map((name) => [name, 3, []]),
  );
});
