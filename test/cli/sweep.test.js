import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sweep as sweepHere } from 'chestlock';
import { afterAll, expect, test, vi } from 'vitest';
import { startProgress } from '../../lib/cli/progress.ts';
import { start } from './chestlock.js';

const cwd = mkdtempSync(join(tmpdir(), 'chestlock-sweep-'));
afterAll(() => rmSync(cwd, { recursive: true }));

async function sweep(flags, meanwhile) {
  const { child, ended } = start(`sweep ${flags}`, { cwd });
  await meanwhile?.(child);
  return ended;
}

test('prints games to stdout, and the summary and what modules log to stderr', async () => {
  writeFileSync(join(cwd, 'loud.mjs'), 'export default { setup: () => console.log("ready"), move() {} };');
  writeFileSync(join(cwd, 'rules.mjs'), 'console.log("loaded"); export default {};');
  const flags = '--strategy greedy --player Bo=./loud.mjs --rules rules.mjs --seeds 2 --robots 2,3 --jobs 1';
  const { code, stdout, stderr } = await sweep(flags);
  expect(stdout.trimEnd().split('\n').map(JSON.parse)).toHaveLength(8);
  expect(stderr).toMatch(/3 players, lock adaptive: 4 games over 2 seeds\nStrategy +Win rate/);
  expect(stderr.split('\n')).toEqual(expect.arrayContaining(['ready', 'loaded']));
  expect(code).toBe(0);
});

test('plays shards that merge to the whole', async () => {
  await Promise.all([sweep('--seeds 3 --shard 1/2 --out 1.csv'), sweep('--seeds 3 --shard 2/2 --out 2.jsonl')]);
  const { code, stdout } = await sweep('--merge 1.csv 2.jsonl --json');
  expect([code, JSON.parse(stdout)]).toEqual([0, await sweepHere({ seeds: 3, jobs: 1 })]);
  expect(await sweep('--merge 1.csv')).toMatchObject({ code: 1, stderr: expect.stringContaining('3 games missing') });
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
  expect(await sweep('--merge broken.csv --summary-csv')).toEqual({
    code: 1,
    stdout: expect.stringMatching(/^players,.*\r\n2,adaptive,greedy,1,.*\r\n2,adaptive,broken,0,.*\r\n$/),
    stderr: 'warning: in game 1, broken failed: no idea\n',
  });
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

test('takes lists of places, threads and times, in which a thousands mark parts nothing', async () => {
  const flags = '--clock virtual --robots 2 --places 1,1,000 --threads 1 --threads 2 --hold-ms 1 2 --think-ms 0.5';
  const { code, stdout } = await sweep(`${flags} --moves 1 --seeds 1 --jobs 1 --profile --summary-csv`);
  const [titles, ...rows] = stdout
    .trimEnd()
    .split('\r\n')
    .map((row) => row.split(','));
  const valuesOf = (title) => [...new Set(rows.map((row) => row[titles.indexOf(title)]))].join(' ');
  expect([code, rows.length]).toEqual([0, 8]);
  expect(['places', 'threads', 'holdMs', 'thinkMs'].map(valuesOf)).toEqual(['1 1000', '1 2', '1 2', '0.5']);
  expect(valuesOf('movesPerSecond')).toBe('1000 500');
});

test('draws no page over the games, nor one of games that were not timed', async () => {
  await sweepHere({ seeds: 1, jobs: 1, out: join(cwd, 'untimed.csv') });
  const games = readFileSync(join(cwd, 'untimed.csv'), 'utf8');
  const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
  expect(await sweep('--merge untimed.csv --html ./untimed.csv')).toMatchObject(refusal('a file of its own'));
  expect(await sweep('--merge untimed.csv --html page.html')).toMatchObject(refusal('no throughput to draw'));
  expect(await sweep('--clock virtual --html page.html')).toMatchObject(refusal('without --hold-ms'));
  expect(await sweep('--html no/such.html')).toMatchObject(refusal("--html can't write"));
  expect(readFileSync(join(cwd, 'untimed.csv'), 'utf8')).toBe(games);
});
