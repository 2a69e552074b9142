import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openGuide } from './guide.js';

const open = () => openGuide('engineer', ['piscina', 'vitest', '@types/node']);

test('the pool compiles, reports a code, keeps its total through a death, and is profiled', async () => {
  const { folder, run } = open();
  expect(await run('npx tsc')).toMatchObject({ code: 0, stdout: '' });
  const { code, stdout, stderr } = await run('main.js');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /^\{ ok: .*false.*, code: .*'ERR_LOCK_TIMEOUT'.* \}\n(After an abort the total is 100000\.\n)+Lock /,
  );
  expect(stdout).toMatch(/^ledger +[\d,]{5,} /m);
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain('"ledger"');
});

test('the explorer test passes', async () => {
  const { code, stdout, stderr } = await open().run('vitest run');
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain('1 passed');
});

test('without its repair the scenario fails as the guide shows', async () => {
  const { folder, blocks, run } = open();
  const ledger = join(folder, 'src/ledger.ts');
  writeFileSync(ledger, readFileSync(ledger, 'utf8').replace(/(?<=function recover\(\) \{\n).*\n/, ''));
  expect(await run('chestlock explore')).toMatchObject({ code: 1, stdout: blocks.at(-1).code });
});
