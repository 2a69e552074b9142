import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { moduleOf } from '../games.js';
import { chestlock } from './chestlock.js';

const cwd = fileURLToPath(new URL('../..', import.meta.url));
const run = (...words) => chestlock(['explore', ...words], '', { cwd });

test('a bug exits 1, and prints the command that replays it', async () => {
  const found = await run('examples/scenarios/sctbench/deadlock01.js');
  expect(found).toMatchObject({ code: 1, stderr: '', stdout: expect.stringMatching(/^Deadlock in schedule \d+/) });
  const [, command] = /Run this schedule again: chestlock explore (.*)/.exec(found.stdout);
  const replayed = await run(...command.split(' '));
  expect(replayed).toEqual({ ...found, stdout: found.stdout.replace(/\d+/, '1') });
});

test('a pass exits 0, and says what it covers', async () => {
  const flags = ['--data', '{"mended":true}', '--search', 'exhaustive', '--max-preemptions', '1'];
  const { code, stdout } = await run('examples/scenarios/sctbench/deadlock01.js', ...flags);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Passed \d+ schedules\. That covers every schedule with at most 1 preemption\.\n$/);
});

test('--lock checks a lock, and --json prints the outcome', async () => {
  const { code, stdout } = await run('--lock', 'examples/scenarios/forgetful-lock.js', '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ format: 1, status: 'failed', failure: { kind: 'deadlock' } });
});

test('what a scenario logs stays out of the JSON', async () => {
  const noisy = moduleOf("{ setup: () => console.log('setting up'), threads: { ada: () => console.log('running') } }");
  const { stdout, stderr } = await run(noisy, '--max-schedules', '1', '--json');
  expect(JSON.parse(stdout).status).toBe('passed');
  expect(new Set(stderr.trim().split('\n'))).toEqual(new Set(['setting up', 'running']));
});

test('it needs exactly one module', async () => {
  expect((await run()).stderr).toContain('give either a scenario file or --lock FILE');
});

test('the examples of --help run as printed', async () => {
  const { stdout } = await run('--help');
  const examples = [...stdout.matchAll(/^ {2}chestlock explore (.*)/gm)].map(([, words]) => run(...words.split(' ')));
  expect(await Promise.all(examples)).toMatchObject([
    { code: 1, stdout: expect.stringContaining('a coin was lost') },
    { code: 0, stdout: expect.stringContaining('That covers every schedule') },
  ]);
});
