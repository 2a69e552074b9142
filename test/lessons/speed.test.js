import { expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';

const NAMES = ['global-lock', 'thinking-human', 'readers-writers', 'lock-convoy', 'spinning', 'false-sharing'];
const VERDICT = /^(The broken form took [\d.]+ times as long|This machine shows no difference beyond the noise)/m;

test('every speed lesson is tested', async () => {
  const lessons = JSON.parse((await chestlock('lesson --json')).stdout);
  expect(lessons.filter(({ kind }) => kind === 'speed').map(({ name }) => name)).toEqual(NAMES);
});

const RUNS = NAMES.flatMap((name) => ['broken', 'fixed'].map((form) => [name, form]));

// A lesson asserts its own counters, so a wrong count would show in the exit code.
test.each(RUNS)('%s, asked for as %s, measures both forms and gives a verdict', async (name, form) => {
  const { code, stdout, stderr } = await chestlock(['lesson', name, ...(form === 'fixed' ? ['--fixed'] : [])]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/\/\/ Broken: [\s\S]*\/\/ Fixed: /);
  expect(stdout.match(/^Round \d: broken [\d.]+ ms, fixed [\d.]+ ms$/gm)).toHaveLength(5);
  expect(stdout).toMatch(VERDICT);
  if (name !== 'false-sharing') expect(stdout).toMatch(new RegExp(`in the ${form} form:\\n\\nLock +Taken`));
  if (name === 'readers-writers' && form === 'fixed') expect(stdout).toMatch(/^the price board \(read\) +150 /m);
});
