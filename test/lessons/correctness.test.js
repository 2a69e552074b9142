import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { chestlock, scratchFolder } from '../cli/chestlock.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The bug that each lesson is about. Failing in any other way wouldn't teach it. */
const BUGS = {
  'lost-update': /10 coins were paid, and the chest holds 5/,
  'check-then-act': /the chest had 1 pearl, and now has -1/,
  'garbled-terminal': /^Marrow: Quill: A music box/m,
  'two-traders': /Marrow waits for Mutex "Quill's purse".*\n.*Quill waits for Mutex "Marrow's purse"/,
  'dining-philosophers': /no thread can go on:(\n {2}\w+ waits for Mutex "fork\d".* holds it){3}/,
  livelock: /still running after \d+ steps, although threads took fair turns/,
  'lost-wake-up': /bell\.notifyAll\(\)[\s\S]*bell\.wait\(\).*\n\(sleeps\)/,
  starvation: /Quill threw .* the cage went 3 times while I waited/,
  'dead-owner': /I count 70[\s\S]*\(is killed\)/,
};

test('every correctness lesson is tested', async () => {
  const lessons = JSON.parse((await chestlock('lesson --json')).stdout);
  expect(lessons.filter(({ kind }) => kind === 'correctness').map(({ name }) => name)).toEqual(Object.keys(BUGS));
});

describe.each(Object.entries(BUGS))('%s', (name, bug) => {
  test('the broken form shows its bug, and the fixed form passes a complete search', async () => {
    const [broken, fixed] = await Promise.all([chestlock(`lesson ${name}`), chestlock(`lesson ${name} --fixed`)]);

    expect(broken).toMatchObject({ code: 1, stderr: '' });
    const [text, finding] = broken.stdout.split('Exploring the broken form:');
    expect(text).toMatch(/^ +\d+ {2}\/\/ Broken: /m);
    expect(finding).toMatch(bug);
    expect(finding).toMatch(new RegExp(` ${name}\\.mjs:\\d+\\n`));
    expect(finding).toMatch(/--replay v[12]_[\w-]+\n$/);

    expect(fixed).toMatchObject({ code: 0, stderr: '' });
    expect(fixed.stdout).toMatch(/^ +\d+ {2}\/\/ Fixed: /m);
    expect(fixed.stdout).toMatch(/No bug in \d+ schedules\. The search is complete/);
  });
});

// In the others, what the threads leave in shared memory shows whether they did their work.
test.each(['dining-philosophers', 'lost-wake-up', 'starvation', 'dead-owner'])(
  '%s fails a form that does nothing',
  async (name) => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/chestlock'), 'junction');
    const source = readFileSync(join(ROOT, 'examples/lessons', `${name}.mjs`), 'utf8');
    const emptied = source.replace(/^(function broken\(.*| {2}move\(.*)\{$/m, '$& return;');
    expect(emptied).not.toBe(source);
    writeFileSync(join(folder, 'empty.mjs'), emptied);
    const { code, stdout, stderr } = await chestlock(['lesson', join(folder, 'empty.mjs')]);
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
    expect(stdout.split('Exploring the broken form:')[1]).toMatch(/ threw at empty\.mjs:\d+: /);
  },
);
