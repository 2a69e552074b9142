import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { expectEveryColumn, expectEveryField, sampleJson, sampleText } from '../formats/samples.js';
import { chestlock, scratchFolder, start } from './chestlock.js';

// The async exercises have one thread, so they are the quickest to start.
const answer = (name) => readFileSync(new URL(`../lab/answers/${name}.mjs`, import.meta.url), 'utf8');
const RIGHT = answer('async-limit/right-semaphore');
const hireThat = (body) => `export const createBoatHire = () => async (trip) => { ${body} };`;

/** A folder in which chestlock is not installed, with these files. */
function folderWith(files) {
  const cwd = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  return cwd;
}

test("a class's folders are marked, whatever is wrong with some", { timeout: 180_000 }, async () => {
  const cwd = folderWith({
    '=ann/async-limit.mjs': `console.log('chatter');\n${RIGHT}`,
    '=ann/node_modules/chestlock/package.json': '{ "name": "chestlock" }',
    '=ann/node_modules/chestlock/barrier.mjs': '',
    'ben/renamed by a portal.mjs': `\ufeff${answer('cas-lock/wrong-looks-then-takes').replaceAll('\n', '\r\n')}`,
    'ben/notes.js': '',
    'cy/async-limit.mjs': '\nexport function (',
    'di/async-limit.mjs': hireThat('trip.nothing.there;'),
    'ed/async-limit.mjs': hireThat('process.exit(0);'),
    'flo/async-limit.mjs': hireThat("process.kill(process.pid, 'SIGKILL');"),
    'gus/async-limit.mjs': 'export const createHire = () => {};',
    'hal/async-limit.mjs': hireThat('for (;;);'),
  });
  symlinkSync('..', join(cwd, 'ben/circle'));
  symlinkSync('gone', join(cwd, 'ben/barrier.mjs'));
  const { code, stdout, stderr } = await chestlock('grade . ben --json --csv marks.csv --jobs 2', '', {
    cwd,
    timeout: 170_000,
  });

  const marks = JSON.parse(stdout);
  expect(marks.map(({ file, verdict, message }) => [file, verdict, message])).toEqual([
    ['=ann/async-limit.mjs', 'passed', expect.stringContaining('the search is complete')],
    ['ben/barrier.mjs', 'error', expect.stringContaining('there is no such file')],
    ['ben/renamed by a portal.mjs', 'failed', expect.stringContaining('somebody else was in the cage')],
    ['cy/async-limit.mjs', 'error', expect.stringMatching(/SyntaxError: .*async-limit\.mjs:2: /)],
    ['di/async-limit.mjs', 'error', expect.stringMatching(/threw at async-limit\.mjs:1: TypeError/)],
    ['ed/async-limit.mjs', 'error', expect.stringMatching(/exit/)],
    ['flo/async-limit.mjs', 'error', 'it crashed its process, with SIGKILL'],
    ['gus/async-limit.mjs', 'error', expect.stringContaining('must export a function named createBoatHire')],
    ['hal/async-limit.mjs', 'error', expect.stringContaining('endless loop')],
  ]);
  expect(marks[2]).toMatchObject({
    exercise: 'cas-lock',
    failure: { trace: expect.stringContaining('renamed by a portal.mjs:4') },
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^warning: ben.notes\.js is not marked, .*\n$/)]);
  expectEveryField(marks, sampleJson('marks-1.json'));

  const csv = readFileSync(join(cwd, 'marks.csv'), 'utf8');
  const rows = parse(csv, { columns: true });
  expect(rows.map(({ verdict }) => verdict)).toEqual(marks.map(({ verdict }) => verdict));
  expect(rows[0]).toMatchObject({ file: "'=ann/async-limit.mjs", exercise: 'async-limit' });
  expectEveryColumn(csv, sampleText('marks-1.csv'));
});

test("a race is seen where chestlock is not installed, at the student's lines, and its command replays it", async () => {
  const cwd = folderWith({ 'once\x1b[2J.mjs': answer('once/wrong-plain-double-check') });
  const { code, stdout } = await chestlock('grade .', '', { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^failed +once\ufffd\[2J\.mjs\n +In the trial .*\n +no lock or atomic .*\n.* writes keys\[1\] at .*\.mjs:\d+\n/,
  );
  expect(stdout).not.toContain('\x1b');
  const [, flags] = /Run this schedule again: chestlock explore \S+ (.*)/.exec(stdout);
  const again = await chestlock(['explore', 'once\x1b[2J.mjs', ...flags.split(' ')], '', { cwd });
  expect(again).toMatchObject({ code: 1, stdout: expect.stringMatching(/^Data race in schedule 1: /) });
});

test('a search that cannot be completed is no pass', async () => {
  const polling = hireThat(
    'while (out >= boats) await new Promise(setImmediate); out++; return trip().finally(() => out--);',
  );
  const cwd = folderWith({ 'async-limit.mjs': polling.replace('() => async', '(boats, out = 0) => async') });
  const [mark] = JSON.parse((await chestlock('grade . --json', '', { cwd })).stdout);
  expect(mark).toMatchObject({ verdict: 'error', message: expect.stringContaining('could not be completed') });
});

test.each([
  ['--timeout-ms 300', 'for (;;);', 'marking it took over 300 ms'],
  [
    '--max-memory-mb 300',
    'const kept = []; while (kept.length < 40) kept.push(Buffer.alloc(1e7, 1)); for (;;);',
    'over 300 MB',
  ],
])('%s ends a file that goes past it', async (flag, code, message) => {
  const cwd = folderWith({ 'async-limit.mjs': code });
  const stdout = expect.stringMatching(new RegExp(`^error +async-limit\\.mjs\n.*${message}`));
  expect(await chestlock(`grade async-limit.mjs ${flag}`, '', { cwd })).toEqual({ code: 1, stdout, stderr: '' });
});

test('Ctrl-C keeps the marks so far', async () => {
  const cwd = folderWith({ 'a/async-limit.mjs': RIGHT, 'b/async-limit.mjs': 'for (;;);' });
  const { child, shows, ended } = start('grade . --jobs 1 --csv marks.csv', { cwd });
  await shows(/^passed/);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130, stderr: 'warning: interrupted, with 1 file not marked\n' });
  expect(readFileSync(join(cwd, 'marks.csv'), 'utf8')).toMatch(/^file,.*\na.async-limit\.mjs,async-limit,passed,.*\n$/);
});

test.each([
  ['missing', /cannot mark missing: no such file/],
  ['notes.js', /found no answer to an exercise in notes\.js/],
  ['once.mjs --csv nowhere/marks.csv', /--csv can't write "nowhere\/marks\.csv"/],
  ['once.mjs --csv once.mjs', /would write over the answer/],
])('grade %s is refused before anything runs', async (words, message) => {
  const cwd = folderWith({
    'notes.js': '',
    'once.mjs': "import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');",
  });
  expect(await chestlock(`grade ${words}`, '', { cwd })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});
