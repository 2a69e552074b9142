import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openGuide } from './guide.js';

const CLEAN = { code: 0, stderr: '' };

/** The guide's block of this language that contains `words`. */
const blockOf = ({ blocks }, language, words = '') =>
  blocks.find((block) => block.language === language && block.code.includes(words)).code;

test("a class's worlds are checked, and two humans and two robots play in one", async () => {
  const guide = openGuide('teacher');
  expect(await guide.run('world --write')).toMatchObject(CLEAN);
  for (const student of ['ann', 'ben']) mkdirSync(join(guide.folder, 'class', student));
  writeFileSync(join(guide.folder, 'class/ann/Rooms.txt'), blockOf(guide, 'text'));

  const warning = blockOf(guide, 'console', 'warning: ');
  expect(await guide.run('world class/ann')).toEqual({
    code: 0,
    stdout: expect.stringContaining('2. Pantry'),
    stderr: warning,
  });
  const { stdout } = await guide.run('check-class.mjs');
  expect(stdout).toContain(`ann: 2 places, 0 items\n  ${warning.replace('warning: ', '')}`);
  expect(stdout).toMatch(/^ben: .*no world in this folder.*\nstarter: [1-9]\d* places, [1-9]\d* items\n$/m);

  const game = await guide.run('--human Ann', '1\n'.repeat(30));
  expect(game).toMatchObject(CLEAN);
  expect(game.stdout).toMatch(/20 moves on 4 threads.*\nAudit: clean/);
});

test('the lab goes as its parts say', { timeout: 180_000 }, async () => {
  const guide = openGuide('teacher');
  const { run } = guide;
  const shows = (code, pattern) => ({ code, stdout: expect.stringMatching(pattern), stderr: '' });
  expect(await run('exercise --copy')).toEqual(shows(0, /^Wrote mine.harbour-dues\.mjs/));
  expect(await run('lost-update --copy')).toEqual(shows(0, /^Wrote mine.lost-update\.mjs/));
  for (const words of ['play --watch', 'lab mine']) {
    const served = guide.start(words);
    await once(served.child.stderr, 'data');
    served.child.kill('SIGINT');
    const { stdout, stderr } = await served.ended;
    expect(stdout + stderr).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
  }
  expect(await run('--steps')).toEqual(shows(1, /the chest holds 5/));
  expect(await run('grade one-lock')).toEqual({ code: 1, stdout: blockOf(guide, 'console', 'one-lock'), stderr: '' });
  expect(await run('lesson global-lock')).toEqual(shows(0, /Round 5: .*Lock +Taken/s));

  cpSync(join(guide.folder, 'mine/once.mjs'), join(guide.folder, 'handed-in/ann/once.mjs'));
  expect(await run('grade handed-in')).toEqual(shows(1, /^failed +handed-in.ann.once\.mjs/));
  expect(readFileSync(join(guide.folder, 'marks.csv'), 'utf8')).toContain('once.mjs,once,failed,');
});

test('the first lock fails as shown, and the second is explored, benchmarked and played with', async () => {
  const guide = openGuide('teacher');
  const broken = await guide.run('explore --lock first-try.mjs');
  expect([broken.code, broken.stdout]).toEqual([1, expect.stringContaining(blockOf(guide, 'console', 'Assertion'))]);

  const passed = await guide.run('explore --lock my-lock.mjs');
  expect(passed).toMatchObject({ ...CLEAN, stdout: expect.stringMatching(/^Passed .* at most 2 preemptions/s) });

  const bench = await guide.run('bench locks');
  expect(bench.code).toBe(0);
  for (const row of [/^ *my-lock\S* \(yours\) +\d/gm, /^ *adaptive +\d/gm])
    expect(bench.stdout.match(row)).toHaveLength(2);

  const game = await guide.run('play --lock');
  expect(game).toMatchObject(CLEAN);
  expect(game.stdout).toMatch(/Audit: clean.*Lock +Taken +Contended/s);
});
