import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { planRun } from '../../bench/plan.ts';
import { runBench } from '../../lib/cli/bench/run.ts';
import { InputError } from '../../lib/errors.ts';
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
    ['primitives --only guards/2,turns,channel,import', hasCompiler ? [8, 2, 2, 1, 1] : [7, 2, 1, 0, 1]],
    ['game --only lock-cost,comlink,robots/2,short-game', [1, 1, hasCompiler ? 1 : 0, 1]],
    ['explore', [2, 1]],
  ])('%s gives its figures', async (args, counts) => {
    const cases = await casesOf(args);
    expect(cases.map(({ figures }) => figures.filter(({ value }) => Number.isFinite(value)).length)).toEqual(counts);
  });

  test('the list follows the flags', async () => {
    const idsOf = (cases) => cases.map(({ id }) => id);
    const planned = (flags) => idsOf(planRun({ suites: [], ...flags }).flatMap(({ cases }) => cases));
    expect(planned({}).filter((id) => /^scale|locks.*8$/.test(id))).toEqual([]);
    expect(planned({ full: true })).toEqual(expect.arrayContaining(['scale/crowd', 'locks/long/8']));
    const listed = await casesOf('--list --threads 3,1 --work 500,6 --only crowd,500-6/3');
    expect(idsOf(listed)).toEqual(['locks/500-6/3', 'scale/crowd']);
  });

  test("--rows takes a user's lock by its bare name", () => {
    const addedLocks = [{ lock: 'file:///mine.mjs', name: 'mine (yours)' }];
    const plan = (rows) => planRun({ suites: ['locks'], only: ['uncontended'], rows, addedLocks });
    expect(plan(['mine'])[0].cases[0].entrants.map(({ name }) => name)).toEqual(['mine (yours)']);
    expect(() => plan(['mien'])).toThrow('no row of this run is called "mien"');
  });

  test('repeated locks, works and threads all count, and a lock sits out where it allows too few threads', async () => {
    const args =
      '--lock clh --lock peterson --work 0,0 --work 10,0 --threads 3 --threads 1 --rows clh --only 0-0,10-0/1';
    const cases = await casesOf(`locks ${args}`);
    expect(cases.map(({ id, rows, skipped }) => [id, rows.map(({ name }) => name), skipped])).toEqual([
      ['locks/0-0/1', ['clh', 'peterson'], []],
      ['locks/0-0/3', ['clh'], [{ name: 'peterson', reason: 'it allows at most 2 threads' }]],
      ['locks/10-0/1', ['clh', 'peterson'], []],
    ]);
  });

  test('every added lock gets one row of its own, and a file comes before a name or a list', async () => {
    const cwd = folderWithLock(soundLock('mine'));
    writeFileSync(join(cwd, 'a,b.mjs'), soundLock('mine'));
    writeFileSync(join(cwd, 'tas'), 'module.exports = { lock() {}, unlock() {} };');
    const args = '--lock mine.mjs,fair,mcs --lock a,b.mjs --lock ./mine.mjs --lock tas --rows adaptive --list';
    const cases = await casesOf(`${args} --only long/16,robots/2`, { cwd });
    const rows = ['mine.mjs (yours)', 'fair', 'mcs', 'a,b.mjs (yours)', 'tas (yours)', 'adaptive'];
    expect(cases.map((each) => each.rows)).toEqual([rows, rows]);
  });

  test("a user's lock joins in, its name stays text everywhere, and the result can be compared", async () => {
    const cwd = folderWithLock(soundLock('=1+1</script>\x1b[2J'));
    const args = `bench --lock mine.mjs --rows adaptive ${QUICK} --only uncontended`;
    const first = await chestlock(`${args},robots/1 --save a.json --csv a.csv --html a.html`, '', { cwd });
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
    expect(JSON.parse(read('a.json')).comparison.changes).toHaveLength(3);
  });

  test.each([
    [THROWING_LOCK, '0,0', 'jammed'],
    [EXITING_LOCK, '0,0', 'a thread exited with code 3'],
    // Nearly all of a pass lies between reading the counter and writing it, so on one core any switch loses a count.
    [OPEN_LOCK, '100000,0', 'the lock let two threads in at once'],
  ])('a broken lock fails the run (%#)', async (source, work, cause) => {
    const args = `bench --lock mine.mjs --work ${work} --threads 2 --only 2 locks --rows adaptive --rounds 100`;
    const env = { ...process.env, CC: 'no-compiler-to-wait-for' };
    const { code, stderr } = await chestlock(args, '', { cwd: folderWithLock(source), env });
    expect(stderr).toContain(`error: locks/${work.replace(',', '-')}/2, mine.mjs (yours): ${cause}`);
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

  test('a bad flag is refused before anything runs', async () => {
    expect(await chestlock('bench --work 40')).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('two numbers'),
    });
  });

  test.each([
    [() => ({ suites: ['lock'] }), 'a suite must be one of locks'],
    [() => ({ suites: ['game'], only: ['uncontended'] }), 'no case of this run is called "uncontended"'],
    [() => ({ rows: ['pthreads'] }), 'no row of this run is called "pthreads"'],
    [(lock) => ({ suites: ['explore'], lock: [lock] }), 'no case of this run takes --lock'],
    [() => ({ lock: ['peterson'], threads: [4] }), 'it allows at most 2 threads'],
    [() => ({ lock: ['tiket'] }), 'adaptive, fair, spin, tas, ttas, ticket'],
    [(lock) => ({ compare: lock }), 'mine.mjs: this is not a result'],
    [(lock) => ({ html: `${lock}-missing/a.html` }), 'no such file or folder'],
    [(lock) => ({ lock: [lock], csv: lock.replace('mine.mjs', './mine.mjs') }), '--lock names the same file'],
  ])('so is a bad choice or file (%#)', async (flagsFor, cause) => {
    const { suites = [], ...flags } = flagsFor(join(folderWithLock(OPEN_LOCK), 'mine.mjs'));
    const write = vi.spyOn(process.stdout, 'write');
    onTestFinished(() => write.mockRestore());
    const error = await runBench(suites, flags).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
    expect(write).not.toHaveBeenCalled();
  });
});
