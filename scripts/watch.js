// Builds again after each edit, and then runs the tests whose paths contain one of the arguments:
//   npm run watch -- test/sync/mutex
// Vitest's own watch mode can't tell which tests use the build, and would start them before the build is done.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch as watchFolder } from 'node:fs';
import { watch } from 'rolldown';
import config from '../rolldown.config.js';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)];
let isBuilt = false;
let isTesting = false;
let hasChanged = false;

/** Runs the tests, and again for as long as something has changed meanwhile, so that the last result is current. */
async function runTests() {
  hasChanged = true;
  if (isTesting) return;
  isTesting = true;
  while (hasChanged && isBuilt) {
    hasChanged = false;
    await once(spawn(process.execPath, VITEST, { stdio: 'inherit' }), 'exit');
  }
  isTesting = false;
}

watch(config).on('event', async ({ code, error, result }) => {
  if (code === 'BUNDLE_START') isBuilt = false;
  if (code === 'ERROR') console.error(error.message);
  await result?.close();
  if (code !== 'BUNDLE_END') return;
  isBuilt = true;
  await runTests();
});

// An editor's save is often several events.
let saving;
watchFolder('test', { recursive: true }, () => {
  clearTimeout(saving);
  saving = setTimeout(runTests, 100);
});
