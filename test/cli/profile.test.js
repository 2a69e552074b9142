import { execFileSync, spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { renderProfile } from 'chestlock/report';
import { describe, expect, test } from 'vitest';
import { chestlock, MAIN, scratchFolder, start, watch } from './chestlock.js';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const lineOf = (name, mark) =>
  readFileSync(fixture(name), 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith(`// ${mark}`)) + 1;
const sentenceOf = (stdout) => stdout.trim().split('\n').at(-1);
const NODE = process.execPath;
const TAKE_A_LOCK =
  "const { Mutex } = require('chestlock/sync'); const mutex = new Mutex({ name: 'once' }); mutex.tryLock();";

test('a slow holder among quick ones in a piscina pool is named by its line', async () => {
  const folder = scratchFolder();
  const [report, trace] = ['page.html', 'trace.json'].map((name) => join(folder, name));
  const flags = ['--report', report, '--trace', trace];
  const { code, stdout, stderr } = await chestlock(['profile', ...flags, '--', NODE, fixture('pool.js'), '--json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^done --json\n/);
  const [slow, quick] = ['slow', 'quick'].map((mark) => `pool.js:${lineOf('pool.js', mark)}`);
  expect(sentenceOf(stdout)).toMatch(new RegExp(`"ledger".* the worst holder is \\S+${slow}, with`));
  expect(stdout).toMatch(new RegExp(`Line that waited.*\\n\\S+${quick} `));
  for (const file of [report, trace]) expect(readFileSync(file, 'utf8')).toContain(slow);
});

test.each([['--profile'], ['--clock=virtual']])(
  'a game that is played with %s is said to be left out',
  async (flag) => {
    const game = [NODE, MAIN, 'play', '--robots=2', '--moves=3', '--hold-ms=1', flag];
    const { code, stdout, stderr } = await chestlock(['profile', '--json', '--', ...game]);
    expect([code, JSON.parse(stdout).locks]).toEqual([0, []]);
    expect(stderr.match(/^warning: .*/gm)).toEqual([expect.stringMatching(/a game .* is left out/)]);
  },
);

test('Ctrl-C reports on a program that is stuck, even on its main thread', async () => {
  const temporary = scratchFolder();
  const options = { env: { ...process.env, TMPDIR: temporary } };
  const { child, shows, ended } = start(['profile', '--', NODE, fixture('stuck.js')], options);
  await shows(/stuck/);
  child.kill('SIGINT');
  const { code, stdout, stderr } = await ended;
  expect({ code, stderr }).toEqual({ code: 130, stderr: '' });
  expect(sentenceOf(stdout)).toContain(`stuck.js:${lineOf('stuck.js', 'holds')}, with`);
  expect(readdirSync(temporary)).toEqual([]);
});

test("a program's own handler of Ctrl-C runs once, and decides its exit code", async () => {
  const program = `${TAKE_A_LOCK} process.once('SIGINT', () => process.exit(7)); console.log('up'); setInterval(() => {}, 1e3)`;
  const { child, shows, ended } = start(['profile', '--', NODE, '-e', program]);
  await shows(/up/);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 7, stdout: expect.stringContaining('\nonce '), stderr: '' });
});

test('--json has only the profile on stdout, with the latest events, also through a shell', async () => {
  const program = `${TAKE_A_LOCK} for (let n = 0; n < 99; n++) { mutex.unlock(); mutex.tryLock(); } mutex.unlock(); console.log('mine')`;
  const flags = '--json --events-per-thread 3 --keep-events latest'.split(' ');
  const { stdout, stderr } = await chestlock([
    'profile',
    ...flags,
    '--',
    'sh',
    '-c',
    '"$0" -e "$1"; true',
    NODE,
    program,
  ]);
  expect(stderr).toBe('mine\n');
  const profile = JSON.parse(stdout);
  expect(profile).toMatchObject({ locks: [{ acquisitions: 100 }], droppedEvents: 97, events: { length: 3 } });
  expect(profile.unrecorded[0].endMs).toBeLessThanOrEqual(profile.events[0].startMs);
  expect(renderProfile(profile)).toContain('once');
});

describe('a plain message, and the exit code of', () => {
  test.each([
    ['a program that takes no lock', [NODE, '-e', '0'], 0, /^warning: the program took no chestlock lock.*\n$/],
    ['one that is not Node', ['sh', '-c', 'exit 3'], 3, /exited with code 3\nwarning: "sh" ran no Node program.*\n$/],
    ['one that is killed', [NODE, '-e', 'process.kill(process.pid, 9)'], 137, /SIGKILL\n.*before it could save.*\n$/],
    ['one that does not exist', ['no\x1b[2Jsuch'], 127, /^error: can't run "no\W*\[2Jsuch": no such command\n$/u],
    ['a folder', ['/'], 126, /^error: can't run "\/": permission denied\n$/],
    [
      'one that profiles itself',
      [NODE, '-e', "require('chestlock/sync').startProfile().stop()"],
      0,
      /startProfile\(\) itself/,
    ],
  ])('%s', async (_, command, code, message) => {
    const ended = await chestlock(['profile', '--', ...command]);
    expect(ended).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
    expect(ended.stderr).not.toContain('\x1b');
  });

  test('one that throws, which still has its profile', async () => {
    const { code, stdout, stderr } = await chestlock([
      'profile',
      '--',
      NODE,
      '-e',
      `${TAKE_A_LOCK} throw new Error('oops')`,
    ]);
    expect([code, sentenceOf(stdout)]).toEqual([1, 'No contention: nobody waited in 1 acquisition.']);
    expect(stderr).toMatch(/oops.*exited with code 1\n$/s);
  });
});

test('a file that cannot be written is refused before the program runs', async () => {
  const ended = await chestlock(['profile', '--report', '/no/such/page.html', '--', 'echo', 'ran']);
  expect(ended).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^error: --report can't write.*\n$/),
  });
});

describe.runIf(existsSync('/dev/full'))('a full disk on stdout is one line', () => {
  const withFullDisk = (words) => {
    const full = openSync('/dev/full', 'w');
    try {
      execFileSync(NODE, [MAIN, ...words], { stdio: ['ignore', full, 'pipe'], encoding: 'utf8', timeout: 50_000 });
    } catch ({ status, stderr }) {
      return { status, stderr };
    } finally {
      closeSync(full);
    }
  };
  const FAILURE = { status: 2, stderr: "error: can't write to stdout: no space left on device\n" };

  test.each(['--help', 'sweep --seeds 2 --moves 1'])('%s', (line) => {
    expect(withFullDisk(line.split(' '))).toEqual(FAILURE);
  });

  test('and the files that were asked for are still written', () => {
    const trace = join(scratchFolder(), 'trace.json');
    expect(withFullDisk(['play', '--robots', '1', '--moves', '1', '--no-narrate', '--trace', trace])).toEqual(FAILURE);
    expect(JSON.parse(readFileSync(trace, 'utf8'))).toHaveProperty('traceEvents');
  });

  test('also if it fills in the middle of a write', async () => {
    const words = ['-c', 'ulimit -f 1; exec "$0" "$1" world --json > "$2"', NODE, MAIN, join(scratchFolder(), 'out')];
    const ended = await watch(spawn('sh', words)).ended;
    expect(ended).toMatchObject({ code: 2, stderr: "error: can't write to stdout: file too large\n" });
  });
});
