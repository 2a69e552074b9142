import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { chestlock, scratchFolder } from './chestlock.js';

const STUBS = new URL('../../examples/exercises/', import.meta.url);

test('the list has every stub, and each names itself', async () => {
  const exercises = JSON.parse((await chestlock('exercise --json')).stdout);
  expect(exercises.length).toBeGreaterThanOrEqual(12);
  expect(exercises.map(({ file }) => basename(file)).sort()).toEqual(readdirSync(STUBS).sort());
  const { stdout } = await chestlock('exercise');
  for (const { number, name, title, file } of exercises) {
    expect(stdout).toMatch(new RegExp(`^ ?${number} +${name} +${title}$`, 'm'));
    expect(readFileSync(file, 'utf8')).toMatch(new RegExp(`^/\\*\n${title}: .+\nExercise "${name}"\\.`));
  }
});

test('one is shown with its task and stub', async () => {
  const { code, stdout } = await chestlock('exercise 1');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Exercise 1\. Harbour dues: .*\n- It calls putCoinsIn.*\nexport function pay\(/s);
});

test('a copy never replaces an answer', async () => {
  const folder = join(scratchFolder(), 'my work');
  const file = join(folder, 'barrier.mjs');
  expect(await chestlock(['exercise', 'barrier', '--copy', folder])).toMatchObject({ code: 0, stderr: '' });
  expect(readFileSync(file)).toEqual(readFileSync(new URL('barrier.mjs', STUBS)));
  writeFileSync(file, '// mine');
  expect((await chestlock(['exercise', '--copy', folder])).stdout).toContain(`Kept your ${file}`);
  expect(readFileSync(file, 'utf8')).toBe('// mine');
  expect(readdirSync(folder)).toEqual(readdirSync(STUBS));
});

test('an unknown name is refused', async () => {
  const stderr = expect.stringMatching(
    /^error: there is no exercise "constructor"; the exercises are harbour-dues, .*\n$/,
  );
  expect(await chestlock('exercise constructor')).toEqual({ code: 2, stdout: '', stderr });
});

test('no answer is among the files that ship', () => {
  const { files } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(files.filter((path) => path.startsWith('test'))).toEqual(['test/formats/samples']);
});
