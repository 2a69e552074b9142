import { expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';

const NAMES = ['global-lock', 'thinking-human', 'readers-writers', 'lock-convoy', 'spinning', 'false-sharing'];
const VERDICT = /^(The broken form took [\d.]+ times as long|This machine shows no difference beyond the noise)/m;

test('every speed lesson is tested', async () => {
  const lessons = JSON.parse((await chestlock('lesson --json')).stdout);
  expect(lessons.filter(({ kind }) => kind === 'speed').map(({ name }) => name)).toEqual(NAMES);
});

// One run plays both forms. A lesson asserts its own counters, so a wrong count would show in the exit code.
test.each(NAMES)('%s measures both forms and gives a verdict', async (name) => {
  const { code, stdout, stderr } = await chestlock(['lesson', name]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/\/\/ Broken: [\s\S]*\/\/ Fixed: /);
  expect(stdout.match(/^Round \d: broken [\d.]+ ms, fixed [\d.]+ ms$/gm)).toHaveLength(5);
  expect(stdout).toMatch(VERDICT);
  if (name !== 'false-sharing') expect(stdout).toMatch(/in the broken form:\n\nLock +Taken/);
});

test('--fixed profiles the fixed form', async () => {
  const { code, stdout } = await chestlock('lesson readers-writers --fixed');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^the price board \(read\) +150 /m);
  expect(stdout).toMatch(/^the price board \(write\) +5 /m);
});
