import { expect, test } from 'vitest';
import { TARGETS } from '../../scripts/soak-locks/targets.js';
import { runScript } from './fixtures/run-script.js';

test('a short soak, with threads terminated at random moments, ends with every invariant kept', async () => {
  const { seed, targets } = await runScript('../../../scripts/soak-locks.js', {
    args: ['--kills', '10', '--seed', '1', '--json'],
  });
  expect(seed).toBe(1);
  expect(targets.map(({ name, kills, problems }) => [name, kills, problems])).toEqual(
    Object.keys(TARGETS).map((name) => [name, 1, []]),
  );
});
