import { explore } from 'chestlock/explore';
import { expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';
import { expectEveryField, sampleJson, samplePath } from './samples.js';

const outcome = sampleJson('outcome-1.json');
const { kind, replay, preemptions } = outcome.failure;
const scenario = samplePath('scenario.js');

test('a replay string gives its failure again, in an outcome with every field', async () => {
  const again = JSON.parse((await chestlock(['explore', scenario, '--replay', replay, '--json'])).stdout);
  expect(again.failure).toMatchObject({ kind, preemptions, message: expect.stringContaining('a coin was lost') });
  expectEveryField(again, outcome);
});

test.each(sampleJson('replays.json'))('$replay kills a thread between two plain writes again', async (options) => {
  const { failure } = await explore(samplePath('scenario-plain.js'), options);
  expect(failure).toMatchObject({ replay: options.replay, message: expect.stringContaining('half written') });
});

test('a newer replay string is refused', async () => {
  await expect(explore(scenario, { replay: replay.replace('v1_', 'v3_') })).rejects.toThrow(
    /format v3, .* reads v1 and v2/,
  );
});
