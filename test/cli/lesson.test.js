import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { chestlock, scratchFolder, start } from './chestlock.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LESSONS = join(ROOT, 'examples/lessons');

/** A CommonJS project that has chestlock installed. */
function project() {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{ "type": "commonjs" }');
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/chestlock'), 'junction');
  return folder;
}

async function copyOf(name, folder = project()) {
  const { code, stderr } = await chestlock(['lesson', name, '--copy', folder]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return join(folder, `${name}.mjs`);
}

function edit(file, from, to) {
  const source = readFileSync(file, 'utf8');
  expect(source).toContain(from);
  writeFileSync(file, source.replace(from, to));
}

const node = (...words) => spawnSync(process.execPath, words, { encoding: 'utf8', timeout: 55_000 });

describe('listing', () => {
  test('has every file of the folder, in teaching order', async () => {
    const lessons = JSON.parse((await chestlock('lesson --json')).stdout);
    expect(lessons.map(({ file }) => basename(file)).sort()).toEqual(readdirSync(LESSONS).sort());
    expect(lessons.map(({ number }) => number)).toEqual(lessons.map((_, index) => index + 1));

    const { code, stdout } = await chestlock('lesson');
    expect(code).toBe(0);
    for (const { number, name, kind } of lessons) expect(stdout).toMatch(new RegExp(`${number} +${name} +${kind} `));
  });

  test('finds a lesson by its number', async () => {
    const lesson = JSON.parse((await chestlock('lesson 1 --json')).stdout);
    expect(lesson).toMatchObject({ name: 'lost-update', kind: 'correctness', title: 'Lost update' });
  });

  test('lessons import only public names', () => {
    for (const name of readdirSync(LESSONS)) {
      const imports = readFileSync(join(LESSONS, name), 'utf8').match(/(?<=^import .* from ').*(?=';$)/gm);
      for (const from of imports) expect(from).toMatch(/^(node:[\w/]+|chestlock(\/(sync|explore|report))?)$/);
    }
  });
});

describe('running', () => {
  test('the text fits in 100 columns, the code has its true line numbers, and the failure replays', async () => {
    const { stdout } = await chestlock('lesson lost-update');
    const prose = stdout.slice(0, stdout.search(/^ +\d+ {2}\/\/ Broken/m));
    expect(prose).toMatch(/^Lesson 1\. Lost update/);
    expect(prose.split('\n').filter((line) => line.length > 100)).toEqual([]);

    const [, line] = /^load\(coins\[0\]\) -> 0 +lost-update\.mjs:(\d+)$/m.exec(stdout);
    expect(stdout).toContain(` ${line}    const total = Atomics.load(coins, 0);`);

    const [, replay] = /--replay (\S+)/.exec(stdout);
    expect(await chestlock(`lesson lost-update --replay ${replay}`)).toEqual({ code: 1, stdout, stderr: '' });
  });

  test('Ctrl-C ends the lesson too', async () => {
    const file = join(project(), 'endless.mjs');
    writeFileSync(file, "console.log('running'); setTimeout(() => console.log('outlived it'), 50_000);");
    const { child, shows, ended } = start(['lesson', file]);
    await shows(/running/);
    child.kill('SIGINT');
    expect(await ended).toEqual({ code: 130, stdout: 'running\n', stderr: '' });
  });

  test('so does a reader that stops reading, and quietly', async () => {
    const file = join(project(), 'endless.mjs');
    writeFileSync(file, "setInterval(() => process.stdout.write('running\\n'), 5); setTimeout(process.exit, 50_000);");
    const { child, shows, ended } = start(['lesson', file]);
    await shows(/running/);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    ['lesson lost', /there is no lesson "lost"; the lessons are lost-update, /],
    ['lesson ./missing.mjs', /missing\.mjs: there is no such file/],
    ['lesson --fixed', /--fixed needs the name of a lesson/],
    ['lesson lost-update --replay nonsense', /bad replay string/],
    ['lesson spinning --replay v1_A', /--replay is for correctness lessons/],
  ])('%s is refused', async (words, message) => {
    expect(await chestlock(words)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('copies', () => {
  test('one runs with node in a CommonJS project, in both forms', async () => {
    const file = await copyOf('two-traders');
    expect(node(file)).toMatchObject({ status: 1, stdout: expect.stringContaining('no thread can go on') });
    expect(node(file, '--fixed')).toMatchObject({ status: 0, stdout: expect.stringContaining('No bug') });
  });

  test('the exit code follows the edited code, not the flag', async () => {
    const file = await copyOf('lost-update');
    edit(file, '(state.isFixed ? fixed : broken)', '(state.isFixed ? broken : fixed)');
    const [plain, flagged] = await Promise.all([chestlock(['lesson', file]), chestlock(['lesson', file, '--fixed'])]);
    expect([plain.code, flagged.code]).toEqual([0, 1]);
  });

  test('a search that is cut short says so, also in a file saved with a BOM and CRLF', async () => {
    const file = await copyOf('lost-update');
    edit(file, 'maxPreemptions: Infinity', 'maxSchedules: 2');
    writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
    const { code, stdout } = await chestlock(['lesson', file, '--fixed']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Lesson 1\. [\s\S]*\/\/ Fixed: [\s\S]*The search is incomplete/);
  });

  test('a speed lesson notices a wrong count', async () => {
    const file = await copyOf('false-sharing');
    edit(file, 'let stroke = 0', 'let stroke = 1');
    expect(node(file)).toMatchObject({ status: 1, stderr: expect.stringContaining('AssertionError') });
  });

  test('an edited file is kept, and the other lessons are copied round it', async () => {
    const folder = join(project(), 'my lessons');
    const file = await copyOf('livelock', folder);
    await copyOf('starvation', folder);
    writeFileSync(file, '// mine');
    const { code, stdout } = await chestlock(['lesson', '--copy', folder]);
    expect(code).toBe(0);
    expect(stdout).toContain(`Kept your ${file}`);
    expect(stdout).toContain('starvation.mjs is already there');
    expect(readFileSync(file, 'utf8')).toBe('// mine');
    expect(readdirSync(folder)).toEqual(readdirSync(LESSONS));
  });

  test('where chestlock is not installed, it says how to install it', async () => {
    const folder = scratchFolder();
    const advice = expect.stringMatching(/chestlock, which is not installed in .* run: npm install /);
    const options = { env: { ...process.env, NODE_PATH: '' } };
    expect(await chestlock(['lesson', '1', '--copy', folder], '', options)).toMatchObject({ code: 0, stderr: advice });
    const run = await chestlock(['lesson', join(folder, 'lost-update.mjs')], '', options);
    expect(run).toEqual({ code: 2, stdout: '', stderr: advice });
  });

  test('a folder that cannot be made is refused', async () => {
    const file = join(scratchFolder(), 'file');
    writeFileSync(file, '');
    const refusal = { code: 2, stderr: expect.stringContaining('cannot write') };
    expect(await chestlock(['lesson', '1', '--copy', file])).toMatchObject(refusal);
  });
});
