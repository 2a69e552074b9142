// The locks as bundlers and test runners load them.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { afterAll, expect, test } from 'vitest';
import { runScript } from './fixtures/run-script.js';

const folder = mkdtempSync(join(tmpdir(), 'chestlock-bundles-'));
afterAll(() => rmSync(folder, { recursive: true }));

const LIBRARY = '../../dist/lib/sync/index.js';

async function bundle(entry, name) {
  const file = join(folder, name);
  const input = fileURLToPath(new URL(entry, import.meta.url));
  await build({ input, platform: 'node', output: { file, format: name.endsWith('.cjs') ? 'cjs' : 'esm' } });
  return file;
}

test.each(['app.cjs', 'app.mjs'])("in %s, a lock-order report names the user's functions", async (name) => {
  const message = await runScript(pathToFileURL(await bundle('./fixtures/bundled.js', name)).href);
  expect(message).toMatch(/"a" at refund .*\n.*"b", taken at refund .*\n.*\n.*"a", taken at deposit /);
});

test('two copies in a thread know the same tasks', async () => {
  const copy = pathToFileURL(await bundle(LIBRARY, 'copy.mjs')).href;
  expect(await runScript('copies.js', { args: [copy] })).toEqual({
    isCopy: true,
    read: 'read',
    stray: 'ERR_NOT_OWNER',
  });
});

test('a later realm opens the handles of an earlier one, and hears of deaths through one listener', async () => {
  const args = [await bundle(LIBRARY, 'library.cjs')];
  expect(await runScript('realms.js', { args })).toEqual({ seen: 'ERR_OWNER_DIED', listeners: 1 });
});
