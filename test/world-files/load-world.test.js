import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WorldFileError } from '../../dist/lib/errors.js';
import { checkDefinition } from '../../dist/lib/world/check-definition.js';
import { loadWorld } from '../../dist/lib/world-files/load-world.js';
import { folder, load, ROOMS, refusal, warningsOf } from './folders.js';

const itemNamed = (name) => `1¶${name}¶----¶room: 1¶----`;
const itemNames = ({ items }) => items.map(({ name }) => name);

test.each([
  ['ROOMMAP2.TXT', 'item.txt'],
  ['map.txt', 'OBJECTS.txt'],
  ['castle_room.txt', 'CastleItems.txt'],
  ['BigRooms.txt', 'Items.txt'],
])('finds %s and %s by folder, file or URL', async (rooms, items) => {
  const path = folder({ [rooms]: ROOMS, [items]: itemNamed('lamp'), [`._${rooms}`]: 'x', 'README.md': 'x' });
  for (const each of [path, join(path, rooms), pathToFileURL(path)])
    expect(itemNames(await loadWorld(each))).toEqual(['lamp']);
});

test('several worlds in a folder are listed, and each file gets only its own companions', async () => {
  const path = folder({
    'BigRooms.txt': ROOMS,
    'BigItems.txt': itemNamed('big'),
    'TinyRooms.txt': ROOMS,
    'mine.txt': ROOMS,
  });
  await expect(loadWorld(path)).rejects.toThrow('several worlds in this folder: BigRooms.txt, TinyRooms.txt');
  expect(itemNames(await loadWorld(join(path, 'BigRooms.txt')))).toEqual(['big']);
  expect(itemNames(await loadWorld(join(path, 'TinyRooms.txt')))).toEqual([]);
  expect(itemNames(await loadWorld(join(path, 'mine.txt')))).toEqual([]);
  await expect(loadWorld(join(path, 'BigItems.txt'))).rejects.toThrow('this file holds items');
  await expect(loadWorld(join(path, 'gone'))).rejects.toThrow('gone: no such file or folder');
});

test.each([
  [{ 'notes.txt': 'x' }, 'no world in this folder'],
  [{ 'Rooms.txt': ROOMS, 'Items.txt': 'x', 'Objects.txt': 'x' }, 'several files could hold the items of Rooms.txt'],
  [{ 'Rooms.txt': ' \n' }, 'Rooms.txt: the file is empty'],
  [{ 'Rooms.txt': ROOMS, 'Items.txt': Buffer.from([80, 75, 3, 4, 0, 0]) }, 'Items.txt: the file is binary'],
  [{ 'world.json': '{¶"places": [],¶}' }, 'world.json:3: not valid JSON'],
  [{ 'world.json': '{ "places": [{ "id": 1, "exit": [] }] }' }, 'world.json: places[0].exit is an unknown key'],
])('refuses %j', async (files, message) => {
  expect(await refusal(files)).toContain(message);
});

test.each([
  [42],
  [''],
  [new URL('data:,')],
  [undefined, { exits: 0 }],
  [undefined, { strict: 1 }],
  [undefined, { sead: 1 }],
])('refuses the arguments %j, %j', async (path, options) => {
  await expect(loadWorld(path, options)).rejects.toMatchObject({ code: 'ERR_INVALID_OPTION' });
});

test('a JSON world is normalised and warned about, and warnings stay out of copies', async () => {
  const json = { places: [{ id: 1, exits: [{ verb: 'up', to: 1 }] }, { id: 2 }] };
  const world = await load({ 'world.json': JSON.stringify(json) });
  expect(world.places[0]).toEqual({ id: '1', exits: [{ verb: 'UP', to: '1' }] });
  expect(warningsOf(world)).toEqual(['world.json: room "2" cannot be reached from the first room']);
  expect(await load({ 'world.json': JSON.stringify(world) })).toEqual(world);
});

test('a file past the limit is refused by its size, before it is found to be binary', async () => {
  const path = folder({ 'Rooms.txt': '' });
  truncateSync(join(path, 'Rooms.txt'), 64 * 2 ** 20 + 1);
  await expect(loadWorld(path)).rejects.toMatchObject({ code: 'ERR_LIMIT' });
});

test('reading stops at the first record past a limit', async () => {
  await expect(load({ 'steder.txt': 'Et sted.\n'.repeat(100_005) })).rejects.toMatchObject({
    code: 'ERR_LIMIT',
    line: 100_001,
  });
  const people = `${'1\nSmith\nroom: 1\n'.repeat(10_001)}not a record at all`;
  await expect(load({ 'Rooms.txt': ROOMS, 'People.txt': people })).rejects.toMatchObject({
    code: 'ERR_LIMIT',
    line: 30_001,
  });
});

const piece = fc.oneof(
  fc.constantFrom(
    '0',
    '1',
    '2',
    '3',
    '-1',
    '-',
    '----',
    '',
    '#',
    'Hall',
    'Why not?',
    'true',
    'PLAYER',
    'EXIT',
    '"',
    '\\""',
  ),
  fc.constantFrom(
    'NORTH 2',
    'UP 1/key',
    'N:1,S:0',
    'I:1',
    '2,0,0,1',
    'room: 1',
    'answer: a',
    'reward: 1',
    'kind: x',
    'a=b',
  ),
  fc.constantFrom('id', 'name', 'north', 'question', 'answer', 'value', 'room'),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const anyText = fc.oneof(
  fc.array(piece, { maxLength: 24, size: 'max' }).map((lines) => lines.join('\n')),
  fc
    .tuple(fc.constantFrom(...',~|;\t'), fc.array(fc.array(piece, { maxLength: 7 }), { maxLength: 3 }), fc.boolean())
    .map(([delimiter, rows, numbered]) =>
      rows.map((cells, row) => (numbered ? [row + 1, ...cells] : cells).join(delimiter)).join('\n'),
    ),
  fc.tuple(fc.nat(16), piece).map(([at, line]) => ROOMS.split('¶').toSpliced(at, 1, line).join('\n')),
);

test.each(['Rooms.txt', 'Exits.txt', 'Items.txt', 'Puzzles.txt', 'People.txt', 'Synonyms.txt'])(
  'any text in %s gives a sound world or a located error',
  async (name) => {
    const property = fc.asyncProperty(anyText, async (text) => {
      const outcome = await load({ 'Rooms.txt': ROOMS, [name]: text }).catch((error) => error);
      if (!(outcome instanceof Error)) return void expect(checkDefinition(outcome)).toBe(outcome);
      expect(outcome).toBeInstanceOf(WorldFileError);
      expect(outcome.file.endsWith(name)).toBe(true);
      if (outcome.line === undefined) expect(outcome.message).toMatch(/the file is (empty|binary)/);
    });
    await fc.assert(property, { seed: 1, numRuns: 250 });
  },
);
