import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { fixture, MARKET } from '../game/languages/market.js';
import { MAIN } from './chestlock.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const TRADE = [MAIN, 'trade'];
const FAULTY_RULES = ['--rules', fileURLToPath(fixture('faulty-rules.js'))];

const inMarket = (...lines) => `${[...MARKET, ...lines].join('\n')}\n`;

function trade(args, input = '') {
  const options = { cwd: ROOT, input, encoding: 'utf8', timeout: 50_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...TRADE, ...args], options);
  return { status, stdout, stderr };
}

/** A run whose stdin stays open. */
function converse(args = []) {
  const child = spawn(process.execPath, [...TRADE, ...args], { cwd: ROOT });
  onTestFinished(() => child.kill());
  child.stdin.on('error', () => {});
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    status: once(child, 'exit').then(([status]) => status),
    async ask(input) {
      child.stdin.write(input);
      return (await answers.next()).value;
    },
  };
}

test('it runs a file', () => {
  expect(trade(['examples/scripts/smithy.txt'])).toEqual({ status: 0, stdout: '105\nCutlass\n', stderr: '' });
});

test('an illegal line is skipped in silence, unless --explain is given', () => {
  const script = inMarket('', 'Sam travel Pit', 'Sam money');
  expect(trade([], script)).toEqual({ status: 0, stdout: '100\n', stderr: '' });
  const stderr = "warning: stdin:8: Sam is a shopkeeper, who doesn't travel\n";
  expect(trade(['--explain', '-'], script)).toEqual({ status: 0, stdout: '100\n', stderr });
});

test("names can't steer the terminal", () => {
  const script = inMarket('create item iron \x1b[2J Port', 'Ada pickup', 'Ada inventory', 'Ada \x1b[2J');
  const { stdout, stderr } = trade(['--explain'], script);
  expect([stdout, stderr]).toEqual(['\ufffd[2J\n', 'warning: stdin:10: unknown command "\ufffd[2J"\n']);
});

test.each(['utf8', 'utf16le'])('a pipe in %s is answered line by line, and end closes it', async (encoding) => {
  const { ask, status } = converse();
  const send = (text) => ask(Buffer.from(text, encoding));
  expect(await send(inMarket('Ada money'))).toBe('100');
  expect(await send('create item iron Érz Port\nAda pickup\nAda inventory\nAda mon')).toBe('Érz');
  expect(await send('ey\nend\n')).toBe('100');
  expect(await status).toBe(0);
});

test('--concurrent starts at end, with the pipe still open, and names who speaks', async () => {
  const { ask, status } = converse(['--concurrent', '--threads', '2', '--lock', 'fair']);
  expect(await ask(inMarket('Ada money', 'Sam money', 'end'))).toBe('Ada: 100');
  expect(await ask('')).toBe('Sam: 100');
  expect(await status).toBe(0);
});

test('a pipe that passes a limit later on is refused then', async () => {
  const { ask, status } = converse();
  expect(await ask(inMarket('Ada money'))).toBe('100');
  const crowd = Array.from({ length: 10_000 }, (_, index) => `create traveller p${index} Port\n`);
  expect(await ask(`${crowd.join('')}Ada money\n`)).toBeUndefined();
  expect(await status).toBe(2);
});

test('--world gives the script a world to start in', () => {
  const { stdout } = trade(['--world', 'examples/worlds'], 'Marrow money\n');
  expect(stdout).toBe('100\n');
});

test('a rule that throws gets one located line, and exit 1', () => {
  expect(trade(FAULTY_RULES, inMarket('Ada trip', 'Ada money'))).toEqual({
    status: 1,
    stdout: '100\n',
    stderr: expect.stringMatching(/^error: stdin:7: a rule failed at .*faulty-rules\.js:\d+: TypeError: .*\n$/),
  });
});

test('so does a thread that dies', () => {
  expect(trade(['--concurrent', ...FAULTY_RULES], inMarket('Ada perish', 'Ada money'))).toEqual({
    status: 1,
    stdout: 'Ada: 100\n',
    stderr: 'error: stdin:7: its thread exited with code 3\n',
  });
});

test.each([
  [['nowhere.txt'], '', "nowhere.txt: can't be read: no such file or directory"],
  [['examples'], '', "examples: can't be read: it is a folder"],
  [['--rules', 'nowhere.js'], '', 'no such file'],
  [['--lock', 'tight'], '', 'lock must be one of'],
  [['--lock', 'examples/locks/three-state.js'], '', 'only on the built-in locks'],
  [[], Buffer.alloc(100), 'stdin: this is not text'],
  [[], Buffer.alloc(2 ** 26 + 1, ' '), 'stdin: a script can be at most 64 MiB long'],
])('bad input %# gets one line, and exit 2', (args, input, message) => {
  const { status, stdout, stderr } = trade(args, input);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr.split('\n')).toEqual([expect.stringContaining(message), '']);
});
