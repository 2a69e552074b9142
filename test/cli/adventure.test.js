import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist/lib/cli/main.js', import.meta.url));
const RULES = fileURLToPath(new URL('../commands/adventure-rules.js', import.meta.url));
const WALKTHROUGH = 'n n w key e e s d e echo w w w u 22 d e s deadlock d pull'.split(' ');

const folder = mkdtempSync(join(tmpdir(), 'chestlock-adventure-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** `feed` is the whole input, or a function that is given the process. */
async function adventure(args, feed) {
  const child = spawn(process.execPath, [CLI, 'adventure', ...args], { timeout: 50_000 });
  const run = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      run[name] += text;
    });
  }
  if (typeof feed === 'function') feed(child, run);
  else child.stdin.end(feed);
  const [code] = await once(child, 'close');
  return { ...run, code };
}

describe('chestlock adventure', () => {
  test('the walkthrough solves every puzzle of the bundled world, however it was saved', async () => {
    const clean = await adventure([], WALKTHROUGH.join('\n'));
    expect(clean).toMatchObject({ code: 0, stderr: '' });
    expect(clean.stdout).toMatch(/^ID = 1, name = Clock Square\n/);
    expect(clean.stdout.match(/The puzzle is solved/g)).toHaveLength(4);
    expect(clean.stdout).toMatch(/the fortune is yours.\n\nThe game is over.\n$/);
    const windows = `\ufeff${WALKTHROUGH.join('\r\n')}\r\n`;
    for (const encoding of ['utf8', 'utf16le'])
      expect(await adventure([], Buffer.from(windows, encoding))).toEqual(clean);
  });

  test('a rooms file with no ruled lines plays, to the end of input', async () => {
    const file = join(folder, 'Rooms.txt');
    writeFileSync(file, '1\nPorch\nA mat says GO AWAY.\nEAST 2\n2\nPantry\nJars.\nMore jars.\nWEST 1\nUP 9\n');
    const { code, stdout, stderr } = await adventure(['--world', file, '--no-list'], 'east\nw\n');
    expect(stdout).toContain(
      '> east\nPantry\nJars.\nMore jars.\nYou can go WEST\n\n> w\nPorch (visited)\n\n> \nGoodbye.\n',
    );
    expect([code, stdout.includes('ID =')]).toEqual([0, false]);
    expect(stderr).toMatch(/^warning: .*Rooms.txt:10: /);
    expect(await adventure(['--world', file, '--strict'])).toMatchObject({ code: 2, stdout: '' });
  });

  test('QUIT ends it while the pipe is still open, and robots get a table', async () => {
    const { code, stdout } = await adventure(['--robots', '2', '--seed', '3'], ({ stdin }) =>
      stdin.write('wait\nquit\n'),
    );
    expect(code).toBe(0);
    expect(stdout).toMatch(/Goodbye.\n\nPlayer +Money +Carrying\n(.*\n){3}$/);
  });

  test('Ctrl-C ends it with 130', async () => {
    const interrupt = (child, run) =>
      child.stdout.on('data', () => run.stdout.endsWith('\n> ') && child.kill('SIGINT'));
    expect(await adventure(['--no-list'], interrupt)).toMatchObject({ code: 130, stderr: '' });
  });

  test('a rule that throws is a fault, and a bad flag is bad input', async () => {
    expect(await adventure(['--rules', RULES], 'crash\n')).toMatchObject({
      code: 1,
      stderr: 'error: Adventurer failed: a broken rule\n',
    });
    expect(await adventure(['--robots', 'many'])).toMatchObject({ code: 2, stdout: '' });
  });
});
