import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { moduleOf } from '../games.js';
import { chestlock, scratchFolder } from './chestlock.js';

function folderWith(rooms) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'RoomMap2.txt'), rooms);
  return folder;
}

test('it lists the bundled world, with totals that agree with its JSON', async () => {
  const [list, json] = await Promise.all([chestlock('world --strict'), chestlock('world --json')]);
  const { places, people, puzzles } = JSON.parse(json.stdout);
  expect([list.code, list.stderr]).toEqual([0, '']);
  expect(list.stdout).toMatch(
    new RegExp(`${places.length} places, .* ${puzzles.length} puzzles, ${people.length} people\\.\n$`),
  );
  for (const { name } of [...places, ...people, ...puzzles, ...places.flatMap(({ items }) => items)])
    expect(list.stdout).toContain(name);
});

test('what a rules module logs stays out of the JSON', async () => {
  const { stdout, stderr } = await chestlock(['world', '--json', '--rules', moduleOf("(console.log('loading'), {})")]);
  expect([JSON.parse(stdout).places.length > 0, stderr]).toEqual([true, 'loading\n']);
});

test('a written world loads as the same world, and is never overwritten by another', async () => {
  const folder = join(scratchFolder(), 'new');
  const written = await chestlock(['world', '--places', '12', '--seed', '5', '--write', folder, '--json']);
  expect(JSON.parse((await chestlock(['world', folder, '--json'])).stdout)).toEqual(JSON.parse(written.stdout));
  expect((await chestlock(['world', '--write', folder])).code).toBe(2);
});

test('a warning goes to stderr with its file and line, and --strict makes it an error', async () => {
  const folder = folderWith('1\nHall \x1b[2J\nBare.\n----\nNORTH 9\n----\n');
  const lenient = await chestlock(['world', folder]);
  expect(lenient).toMatchObject({ code: 0, stderr: expect.stringMatching(/^warning: .*RoomMap2\.txt:5: /) });
  expect(lenient.stdout).not.toContain('\x1b');
  expect(await chestlock(['world', folder, '--strict'])).toMatchObject({ code: 2, stdout: '' });
});

test('another world in the folder is named on stderr, and --strict allows it', async () => {
  const folder = folderWith('1\nHall\n----\n----\n');
  writeFileSync(join(folder, 'TinyRooms.txt'), '1\nDen\n----\n----\n');
  expect(await chestlock(['world', join(folder, 'RoomMap2.txt'), '--strict'])).toMatchObject({
    code: 0,
    stderr: `note: ${folder}: not read with RoomMap2.txt: TinyRooms.txt\n`,
  });
});

test('of several places with an unknown kind, the first is blamed', async () => {
  const rooms = ['town', 'swamp', 'swamp'].map((kind, at) => `${at + 1}\nHall\n----\nkind: ${kind}\nUP 1\n----\n`);
  const { stderr } = await chestlock(['world', folderWith(rooms.join(''))]);
  expect(stderr).toMatch(/^error: .*RoomMap2\.txt:7: .*unknown place kind "swamp"/m);
});

test('an unknown kind is an error with its file and line', async () => {
  const { code, stderr } = await chestlock(['world', folderWith('1\nHall\nBare.\n----\nkind: swamp\n----\n')]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: .*RoomMap2\.txt:\d+: .*unknown place kind "swamp"/),
  ]);
});
