// The explorer's examples in the manual and the README, run as they are printed.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { chestlock } from '../cli/chestlock.js';
import { openGuide } from './guide.js';

function runTests(cwd, file) {
  const words = ['--test-reporter=spec', file];
  return promisify(execFile)(process.execPath, words, { cwd, timeout: 50_000 }).catch((failed) => failed);
}

test('the lost coin is found as the manual shows, and by the steps that it suggests', async () => {
  const { folder: cwd, blocks } = openGuide('../exploring');
  const [, command, stdout] = /^\$ chestlock (.*?)\n(.*)/s.exec(blocks[1].code);
  expect(await chestlock(command.split(' '), '', { cwd })).toMatchObject({ code: 1, stdout });
  const stepped = await chestlock(['explore', 'coins.mjs', '--steps', 'ada,bo,bo,ada'], '', { cwd });
  expect(stepped).toMatchObject({ code: 1, stdout: expect.stringContaining('a coin was lost') });
});

test('the cache passes, and fails with the await that its comment warns of', async () => {
  const { folder } = openGuide('../exploring');
  expect((await runTests(folder, 'cache.test.mjs')).stdout).toContain('pass 1');
  const file = join(folder, 'cache.test.mjs');
  writeFileSync(file, readFileSync(file, 'utf8').replace('??= ', '??= await '));
  expect((await runTests(folder, 'cache.test.mjs')).stdout).toContain('2 !== 1');
});

test("the README's async bug is caught as it shows", async () => {
  const { folder, blocks } = openGuide('../../README');
  const shown = blocks.find(({ code }) => code.includes('anyTime(ada arrives) settles')).code;
  const { stdout } = await runTests(folder, 'shop.test.mjs');
  expect(stdout.replace(/^ +/gm, '')).toContain(shown);
});
