import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { startProgress } from '../../dist/lib/cli/progress.js';
import { start } from './chestlock.js';

const cwd = mkdtempSync(join(tmpdir(), 'chestlock-sweep-'));
afterAll(() => rmSync(cwd, { recursive: true }));

async function sweep(flags, meanwhile) {
  const { child, ended } = start(`sweep ${flags}`, { cwd });
  await meanwhile?.(child);
  return ended;
}

test('prints games to stdout and the summary to stderr', async () => {
  const { code, stdout, stderr } = await sweep('--strategy greedy --player Bo=random --seeds 2 --robots 2,3');
  expect(stdout.trimEnd().split('\n').map(JSON.parse)).toHaveLength(8);
  expect(stderr).toMatch(/3 players, lock adaptive: 4 games over 2 seeds\nStrategy +Win rate/);
  expect(code).toBe(0);
});

test("runs the manual's strategy, in shards that merge to the whole", async () => {
  const manual = readFileSync(new URL('../../docs/sweeps.md', import.meta.url), 'utf8');
  writeFileSync(join(cwd, 'mine.mjs'), /```js\n(.*?)```/s.exec(manual)[1]);
  const flags = '--strategy greedy ./mine.mjs --seeds 5';
  const [whole] = await Promise.all([
    sweep(`${flags} --json`),
    sweep(`${flags} --shard 1/2 --out 1.csv`),
    sweep(`${flags} --shard 2/2 --out 2.jsonl`),
  ]);
  expect(whole.code).toBe(0);
  expect(await sweep('--merge 1.csv 2.jsonl --json')).toEqual(whole);
  expect(await sweep('--merge 1.csv')).toMatchObject({ code: 1, stderr: expect.stringContaining('4 games missing') });
});

test.each([
  ['SIGINT', 130],
  ['SIGKILL', 'SIGKILL'],
])('resumes after %s', async (signal, code) => {
  // While the file `hold` is there, the third game never ends, so the signal always comes in mid-sweep.
  writeFileSync(
    join(cwd, 'slow.mjs'),
    `import { existsSync } from 'node:fs';
     let games = 0;
     export default { async move() {
       if (++games < 3 || !existsSync('hold')) return;
       console.error('held');
       await new Promise((resolve) => setTimeout(resolve, 60_000));
     } };`,
  );
  writeFileSync(join(cwd, 'hold'), '');
  const flags = `--strategy ./slow.mjs --moves 1 --seeds 5 --jobs 1 --json --out ${signal}.csv`;
  const cut = await sweep(flags, async (child) => {
    await once(child.stderr, 'data');
    child.kill(signal);
  });
  expect(cut.code).toBe(code);
  const before = readFileSync(join(cwd, `${signal}.csv`), 'utf8');
  expect(before.trimEnd().split('\n')).toHaveLength(3);
  rmSync(join(cwd, 'hold'));
  expect(JSON.parse((await sweep(flags)).stdout)).toMatchObject({ games: 5, missing: 0, duplicates: 0 });
});

test('exits with 1 when a player fails', async () => {
  writeFileSync(join(cwd, 'broken.mjs'), 'export default { move() { throw new Error("no idea"); } };');
  const { code, stdout } = await sweep('--strategy ./broken.mjs,greedy --seeds 1 --out broken.csv');
  expect(stdout).toContain('broken failed: no idea');
  expect(code).toBe(1);
});

test('ends quietly when its reader has seen enough', async () => {
  const ended = await sweep('--seeds 1e7', async ({ stdout }) => {
    await once(stdout, 'data');
    stdout.destroy();
  });
  expect(ended).toMatchObject({ code: 0, stderr: '' });
});

test.each(['--shard 0/2', '--merge none.csv', '--merge a --seeds 2', '--out no/such.csv'])(
  'refuses %s',
  async (flags) => {
    expect(await sweep(flags)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(/^error: .*\n$/) });
  },
);

test('shows progress only on a terminal, only after a while, and within its width', () => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const [screen, pipe] = [true, false].map((isTTY) => ({ isTTY, columns: 16, write: vi.fn() }));
  const lines = [screen, pipe].map((stream) => startProgress('long games', stream));
  for (const line of lines) line.update(5, 1000);
  vi.advanceTimersByTime(400);
  expect(screen.write).not.toHaveBeenCalled();
  vi.advanceTimersByTime(100);
  for (const line of lines) line.stop();
  vi.advanceTimersByTime(1000);
  vi.useRealTimers();
  vi.unstubAllEnvs();
  expect(screen.write.mock.calls).toEqual([['\r\x1b[K5/1,000 long g…'], ['\r\x1b[K']]);
  expect(pipe.write).not.toHaveBeenCalled();
});
