import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EXITING_LOCK, OPEN_LOCK, soundLock, THROWING_LOCK } from '../bench/locks.js';
import { chestlock, scratchFolder, start } from './chestlock.js';

const QUICK = '--duration-ms 1 --rounds 2';
const hasCompiler = spawnSync('cc', ['--version']).status === 0;

async function casesOf(args, options) {
  const { code, stdout, stderr } = await chestlock(`bench ${args} ${QUICK} --json`, '', options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout).cases;
}

function folderWithLock(source) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'mine.mjs'), source);
  return cwd;
}

describe('chestlock bench', () => {
  test('every lock runs or is skipped, with its waits and fairness', async () => {
    const [{ id, rows, skipped }] = await casesOf('locks --only empty/2');
    expect([id, rows.length + skipped.length]).toEqual(['locks/empty/2', 8]);
    const mayBeMissing = ['worker_threads.locks', ...(hasCompiler ? [] : ['pthread'])];
    expect(skipped.filter(({ name }) => !mayBeMissing.includes(name))).toEqual([]);
    for (const row of rows) {
      expect(row.rounds).toEqual([expect.any(Number), expect.any(Number)]);
      expect(row.waitP99Ns).toBeGreaterThanOrEqual(row.waitP50Ns);
      expect(row.fairness).toBeGreaterThanOrEqual(0.5);
    }
  });

  test('without a compiler pthread is skipped, and the rest goes on', async () => {
    const env = { ...process.env, CC: join(scratchFolder(), 'no-cc') };
    const [{ skipped, figures }] = await casesOf('--only starvation --rows adaptive,pthread', { env });
    expect(skipped).toEqual([{ name: 'pthread', reason: expect.stringContaining('there is no C compiler') }]);
    expect(figures).toMatchObject([{ unit: 'ms', value: expect.any(Number) }]);
  });

  test.each([
    ['primitives --only guards/2,turns,channel,import', [6, 2, 1, 1]],
    ['game --only lock-cost,comlink,short-game', [1, 1, 1]],
    ['explore', [2]],
  ])('%s gives its figures', async (args, counts) => {
    const cases = await casesOf(args);
    expect(cases.map(({ figures }) => figures.filter(({ value }) => Number.isFinite(value)).length)).toEqual(counts);
  });

  test('the list follows the flags', async () => {
    const ids = async (args) => (await casesOf(`--list${args}`)).map(({ id }) => id);
    expect((await ids('')).filter((id) => /^scale|locks.*8$/.test(id))).toEqual([]);
    expect(await ids(' --full')).toEqual(expect.arrayContaining(['scale/crowd', 'locks/long/8']));
    expect(await ids(' --threads 3,1 --work 5,6 --only 5-6/3,crowd')).toEqual(['locks/5-6/3', 'scale/crowd']);
  });

  test("a user's lock joins in, its name stays text everywhere, and the result can be compared", async () => {
    const cwd = folderWithLock(soundLock('=1+1</script>\x1b[2J'));
    const args = `bench --lock mine.mjs --only uncontended,robots/1 --rows adaptive ${QUICK}`;
    const first = await chestlock(`${args} --save a.json --csv a.csv --html a.html`, '', { cwd });
    const read = (file) => readFileSync(join(cwd, file), 'utf8');
    expect(first.code).toBe(0);
    expect(first.stdout.match(/speed of =1\+1<\/script>\ufffd\[2J \(yours\) \/ adaptive/g)).toHaveLength(2);
    expect(read('a.csv')).toContain(",row,'=1+1</script>\ufffd[2J (yours),");
    expect(read('a.html')).toContain('=1+1\\u003c/script>');
    for (const text of [first.stdout, ...['a.json', 'a.csv', 'a.html'].map(read)]) {
      expect(text).toContain(process.versions.node);
      expect(text).not.toContain('\x1b');
    }
    const second = await chestlock(`${args} --compare a.json --save a.json`, '', { cwd });
    expect(second.stdout).toMatch(/\d real changes?, and \d within the noise/);
    expect(JSON.parse(read('a.json')).comparison.changes).toHaveLength(6);
  });

  test.each([
    [THROWING_LOCK, 'jammed'],
    [EXITING_LOCK, 'a thread exited with code 3'],
    // Nearly all of a pass lies between reading the counter and writing it, so on one core any switch loses a count.
    [OPEN_LOCK, 'the lock let two threads in at once'],
  ])('a broken lock fails the run (%#)', async (source, cause) => {
    const args = 'bench --lock mine.mjs --work 100000,0 --threads 4 --only 4 locks --rows adaptive --rounds 100';
    const { code, stderr } = await chestlock(args, '', { cwd: folderWithLock(source) });
    expect(stderr).toContain(`error: locks/100000-0/4, mine.mjs (yours): ${cause}`);
    expect(code).toBe(1);
  });

  test('Ctrl-C keeps the cases that have ended, and writes no file', async () => {
    const cwd = scratchFolder();
    const { child, shows, ended } = start('bench locks --rows adaptive --duration-ms 20 --save a.json', { cwd });
    await shows(/locks\/uncontended/);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringMatching(/^warning: interrupted.*\n$/) });
    expect(existsSync(join(cwd, 'a.json'))).toBe(false);
  });

  test.each([
    ['lock', 'a suite must be one of locks'],
    ['game --only uncontended', 'no case of this run is called "uncontended"'],
    ['--rows pthreads', 'no row of this run is called "pthreads"'],
    ['--work 40', 'two numbers'],
    ['explore --lock mine.mjs', 'no case of this run takes --lock'],
    ['--compare mine.mjs', 'mine.mjs: this is not a result'],
    ['--html missing/a.html', 'no such file or folder'],
    ['--lock mine.mjs --csv ./mine.mjs', '--lock names the same file'],
  ])('bench %s is refused before anything runs', async (args, cause) => {
    const run = await chestlock(`bench ${args}`, '', { cwd: folderWithLock(OPEN_LOCK) });
    expect(run).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
