import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { chestlock, scratchFolder, start } from './chestlock.js';

const RULES = fileURLToPath(new URL('../game/languages/adventure-rules.js', import.meta.url));
const WALKTHROUGH = 'n n w key e e s d e echo w w w u 22 d e s deadlock d pull'.split(' ');

const adventure = (args, input) => chestlock(['adventure', ...args], input);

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
    const file = join(scratchFolder(), 'Rooms.txt');
    writeFileSync(file, '1\nPorch\nA mat says GO AWAY.\nEAST 2\n2\nPantry\nJars.\nMore jars.\nWEST 1\nUP 9\n');
    const { code, stdout, stderr } = await adventure(['--world', file, '--no-list'], 'east\nw\n');
    expect(stdout).toContain(
      '> east\nPantry\nJars.\nMore jars.\nYou can go WEST\n\n> w\nPorch (visited)\nYou can go EAST\n\n> \nGoodbye.\n',
    );
    expect([code, stdout.includes('ID =')]).toEqual([0, false]);
    expect(stderr).toMatch(/^warning: .*Rooms.txt:10: /);
    expect(await adventure(['--world', file, '--strict'])).toMatchObject({ code: 2, stdout: '' });
  });

  test('a game saved half-way and restored in a new process ends as an unbroken one does', async () => {
    const options = { cwd: scratchFolder() };
    const run = (args, lines) => chestlock(['adventure', '--no-list', ...args], lines.join('\n'), options);
    const [first, rest] = [WALKTHROUGH.slice(0, 9), ['score', ...WALKTHROUGH.slice(9)]];
    const unbroken = await run(['--robots', '3', '--seed', '5'], [...first, 'save', ...rest]);
    const restored = await run(['--restore', 'chestlock-save.json'], rest);
    const ending = ({ stdout }) => stdout.slice(stdout.indexOf('> score'));
    expect(ending(restored)).toMatch(/The game is over.\n\nPlayer/);
    expect([restored.code, ending(restored)]).toEqual([0, ending(unbroken)]);
    expect(await run(['--restore', 'chestlock-save.json', '--places', '5'], [])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(
        /^error: chestlock-save.json belongs to another world, which starts in "Clock Square"/,
      ),
    });
  });

  test("a saved game's seed deals the same map again", async () => {
    const options = { cwd: scratchFolder() };
    await chestlock('adventure --places 9 --seed 7', 'save s\n', options);
    expect(await chestlock('adventure --places 9 --restore s', '', options)).toMatchObject({ code: 0, stderr: '' });
  });

  test('a rooms file in the folder is mentioned, with the command that plays it', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'My Rooms.txt'), '1\nPorch\nUP 1\n');
    const { stdout, stderr } = await chestlock('adventure --no-list', '', { cwd });
    expect(stdout).toContain('Clock Square');
    expect(stderr).toMatch(/^note: .*: chestlock adventure --world 'My Rooms.txt'\n$/);
  });

  test('QUIT ends it while the pipe is still open, and robots get a table', async () => {
    const { child, ended } = start('adventure --robots 2 --seed 3');
    child.stdin.write('wait\nquit\n');
    const { code, stdout } = await ended;
    expect(code).toBe(0);
    expect(stdout).toMatch(/Goodbye.\n\nPlayer +Money +Carrying\n(.*\n){3}$/);
  });

  test('Ctrl-C ends it with 130', async () => {
    const { child, ended, shows } = start('adventure --no-list');
    await shows(/\n> $/);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 130, stderr: '' });
  });

  test('a rule that throws is a fault, and a bad flag is bad input', async () => {
    expect(await adventure(['--rules', RULES], 'crash\n')).toMatchObject({
      code: 1,
      stderr: 'error: Adventurer failed: a broken rule\n',
    });
    expect(await adventure(['--robots', 'many'])).toMatchObject({ code: 2, stdout: '' });
  });
});
