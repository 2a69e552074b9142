import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HeatMap } from '../../lib/cli/play/progress.ts';
import { moduleOf, robot } from '../games.js';
import { chestlock, scratchFolder, start } from './chestlock.js';

const GAME = ['play', '--robots', '2', '--moves', '50'];

test('--trace and --report write their files, and print the table as --profile does', async () => {
  const cwd = scratchFolder();
  const { code, stdout, stderr } = await chestlock([...GAME, '--trace', 't.json', '--report', 'r.html'], '', { cwd });
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/Audit: clean.*\n\nLock +Taken +Contended.*\nThread .*(bottleneck|No contention)[^\n]*\.\n$/s);
  expect(JSON.parse(readFileSync(join(cwd, 't.json'), 'utf8')).traceEvents.length).toBeGreaterThan(100);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toMatch(/^<!doctype html>/i);
});

test('--json has the events only with --events', async () => {
  const run = async (flag) => JSON.parse((await chestlock([...GAME, '--json', flag])).stdout);
  const [lean, full] = await Promise.all([run('--profile'), run('--events')]);
  expect(lean.locks).toEqual(lean.profile.locks);
  expect(lean.profile.events).toEqual([]);
  expect(lean.profile.droppedEvents).toBeGreaterThan(100);
  expect(full.profile.events.length).toBeGreaterThan(100);
});

test.each([
  ['--trace missing/t.json', /--trace can't write "missing\/t.json": no such file/],
  ['--report .', /--report can't write ".": it is a folder/],
  ['--trace new --report ./new', /a file each/],
  ['--events', /--events needs --json/],
  ['--trace new --report old --schedule never', /schedule/],
])('%s is refused before play, and no file is touched', async (flags, message) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'old'), 'kept');
  const { code, stdout, stderr } = await chestlock([...GAME, ...flags.split(' ')], '', { cwd });
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect([existsSync(join(cwd, 'new')), readFileSync(join(cwd, 'old'), 'utf8')]).toEqual([false, 'kept']);
});

test("on a terminal, progress names the hottest lock, and makes way for a player's line", async () => {
  const cwd = scratchFolder();
  const hog = robot((turn) => {
    const { existsSync } = process.getBuiltinModule('node:fs');
    const never = new Int32Array(new SharedArrayBuffer(4));
    turn.withChest(() => {
      while (!existsSync('seen')) Atomics.wait(never, 0, 0, 10);
    });
    turn.say('done');
  });
  writeFileSync(join(cwd, 'hog.mjs'), decodeURIComponent(hog.slice(hog.indexOf(',') + 1)));
  const nodeFlags = ['--import', moduleOf('process.stderr.isTTY = true')];
  const args = 'play --player Hog=./hog.mjs --moves 1 --move-timeout-ms 0 --json';
  const { child, ended } = start(args, { cwd, nodeFlags, env: { ...process.env, TERM: 'xterm' } });
  child.stderr.on('data', (text) => text.includes('hottest') && writeFileSync(join(cwd, 'seen'), ''));
  const { stdout, stderr } = await ended;
  expect(stderr).toMatch(/0\/1 moves, hottest: place /);
  expect(stderr).toContain('\r\x1b[Kdone\n');
  expect(JSON.parse(stdout).totalMoves).toBe(1);
});

test('the hottest locks are found anywhere in a large world, and cool down', () => {
  const heat = new Map([
    [3, 1],
    [99_000, 2],
  ]);
  const map = new HeatMap({ heatOf: (index) => heat.get(index) ?? 0 }, 100_000);
  const afterLooks = (count) => Array.from({ length: count }, () => map.look()).at(-1);
  expect(afterLooks(50)).toEqual([99_000, 3]);
  heat.delete(99_000);
  expect(afterLooks(50)).toEqual([3]);
});
