import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { chestlock, scratchFolder } from '../cli/chestlock.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const VERDICT = /^(The broken form took [\d.]+ times as long|This machine shows no difference beyond the noise)/m;

/** Each lesson, the form to profile, and smaller constants. No time is asserted, so no run need be long enough to time. */
const RUNS = [
  ['global-lock', 'fixed', { MOVES: 2 }],
  ['thinking-human', 'broken', { THINK_MS: 1 }],
  ['readers-writers', 'fixed', { MOVES: 5 }],
  ['lock-convoy', 'broken', { MOVES: 20 }],
  ['spinning', 'broken', { HUNTERS: 3, COINS: 1000 }],
  ['false-sharing', 'broken', { STROKES: 1000 }],
];

function copyWith(name, constants) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/chestlock'), 'junction');
  let source = readFileSync(join(ROOT, 'examples/lessons', `${name}.mjs`), 'utf8');
  for (const [constant, value] of Object.entries(constants)) {
    const declaration = new RegExp(`(?<=^const ${constant} = ).*(?=;$)`, 'm');
    expect(source).toMatch(declaration);
    source = source.replace(declaration, value);
  }
  writeFileSync(join(folder, `${name}.mjs`), source);
  return join(folder, `${name}.mjs`);
}

test('every speed lesson is tested', async () => {
  const lessons = JSON.parse((await chestlock('lesson --json')).stdout);
  expect(lessons.filter(({ kind }) => kind === 'speed').map(({ name }) => name)).toEqual(RUNS.map(([name]) => name));
});

// A lesson asserts its own counters, so a wrong count would show in the exit code.
test.each(RUNS)('%s, asked for as %s, measures both forms and gives a verdict', async (name, form, constants) => {
  const file = copyWith(name, constants);
  const { code, stdout, stderr } = await chestlock(['lesson', file, ...(form === 'fixed' ? ['--fixed'] : [])]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/\/\/ Broken: [\s\S]*\/\/ Fixed: /);
  expect(stdout.match(/^Round \d: broken [\d.]+ ms, fixed [\d.]+ ms$/gm)).toHaveLength(5);
  expect(stdout).toMatch(VERDICT);
  if (name !== 'false-sharing') expect(stdout).toMatch(new RegExp(`in the ${form} form:\\n\\nLock +Taken`));
  if (name === 'readers-writers') expect(stdout).toMatch(/^the price board \(read\) +30 /m);
});
