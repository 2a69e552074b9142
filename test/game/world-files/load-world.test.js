import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WorldFileError } from '../../../lib/errors.ts';
import { checkDefinition } from '../../../lib/game/world/definition/check-definition.ts';
import { loadWorld } from '../../../lib/game/world-files/load-world.ts';
import { folder, load, ROOMS, refusal, warningsOf } from './folders.js';

const itemNamed = (name) => `1¶${name}¶----¶room: 1¶----`;
const notesOf = ({ notes }) => notes.map(({ file, message }) => message.slice(`${file}: `.length));
const itemNames = ({ items }) => items.map(({ name }) => name);

test.each([
  ['ROOMMAP2.TXT', 'item.txt'],
  ['map.txt', 'OBJECTS.txt'],
  ['castle_room.txt', 'CastleItems.txt'],
  ['BigRooms.txt', 'Items.txt'],
  ['Rooms (1).txt', 'Items(2).txt'],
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

test('a plain companion is shared by several maps, unless one has the plain name: then it is named', async () => {
  const dayBeside = (other) =>
    loadWorld(join(folder({ 'DayMap.txt': ROOMS, [other]: ROOMS, 'Items.txt': itemNamed('lamp') }), 'DayMap.txt'));
  const [shared, owned] = [await dayBeside('Map1.txt'), await dayBeside('Map.txt')];
  expect([itemNames(shared), shared.warnings]).toEqual([['lamp'], []]);
  expect([itemNames(owned), notesOf(owned)]).toEqual([[], ['not read with DayMap.txt: Items.txt, Map.txt']]);
});

test.each([
  ['BigRooms.txt', 'BigItems.txt', ['TinyItems.txt', 'TinyMonsters.txt', 'TinyRooms.txt']],
  ['BigRooms.txt', 'BigItems.txt', ['Items.txt', 'Puzzles.txt', 'Rooms.txt']],
  ['Rooms1.txt', 'Items1.txt', ['Items2.txt', 'Rooms2.txt']],
  ['mine.txt', 'mine-items.txt', ['Rooms.txt', 'world.json']],
])('%s and %s load strictly, with one note that names %j', async (rooms, items, others) => {
  const files = {
    [rooms]: ROOMS,
    [items]: itemNamed('lamp'),
    ...Object.fromEntries(others.map((name) => [name, 'x'])),
  };
  const world = await loadWorld(join(folder(files), rooms), { strict: true });
  expect([itemNames(world), notesOf(world)]).toEqual([['lamp'], [`not read with ${rooms}: ${others.join(', ')}`]]);
  expect(Object.keys(world)).not.toContain('notes');
});

test('a JSON file that is given by name loads strictly, with a note of the world files beside it', async () => {
  const path = folder({ 'a.json': '{ "places": [{ "id": 1 }] }', 'Items.txt': 'x', 'README.md': 'x' });
  expect(notesOf(await loadWorld(join(path, 'a.json'), { strict: true }))).toEqual(['not read with a.json: Items.txt']);
});

test('the note stays short among many worlds, and a stray file is still a warning', async () => {
  const maps = Object.fromEntries([...'abcdefghijklm'].map((prefix) => [`${prefix}-map.txt`, ROOMS]));
  const world = await loadWorld(join(folder({ ...maps, 'Questions.txt': 'x' }), 'a-map.txt'));
  expect(notesOf(world)).toEqual([expect.stringMatching(/: b-map.txt, .*, k-map.txt and 2 more$/)]);
  expect(warningsOf(world)).toEqual([expect.stringMatching(/^Questions.txt: this file is not read/)]);
});

test('text files beside a JSON world are named', async () => {
  const world = await load({ 'world.json': '{ "places": [{ "id": 1 }] }', 'Items.txt': itemNamed('lamp') });
  expect(warningsOf(world)).toEqual(['Items.txt: this file is not read; the items come from world.json']);
});

test('a second download is named and passed over while the first is there', async () => {
  const files = { 'Rooms.txt': ROOMS, 'Rooms (1).txt': 'x', 'Items.txt': itemNamed('lamp'), 'Items (1).txt': 'x' };
  const world = await load(files);
  expect(itemNames(world)).toEqual(['lamp']);
  expect(warningsOf(world)).toEqual([
    'Items (1).txt: this file is not read; the items come from Items.txt',
    'Rooms (1).txt: this file is not read; the rooms come from Rooms.txt',
  ]);
});

test('a file that looks like part of a world is named, but code and hidden files are not', async () => {
  const others = ['ItemList.txt', 'MyPuzzles.xlsx', 'People.java', 'Monsters.txt', '~$Exits.docx'];
  const world = await load({ 'Rooms.txt': ROOMS, ...Object.fromEntries(others.map((name) => [name, 'x'])) });
  expect(warningsOf(world)).toEqual([
    'ItemList.txt: this file is not read; if it holds the items, rename it to Items.txt',
    'Monsters.txt: this file is not read; if it holds the people, rename it to People.txt',
    'MyPuzzles.xlsx: this file is not read; if it holds the puzzles, save it as plain text or CSV, as Puzzles.txt',
  ]);
});

test('a folder with worlds only further down says where they are', async () => {
  const path = folder();
  for (const below of ['ann/Game/src', 'ben', '.git']) {
    mkdirSync(join(path, below), { recursive: true });
    writeFileSync(join(path, below, 'Rooms.txt'), '');
  }
  await expect(loadWorld(path)).rejects.toThrow(/such as ben.Rooms\.txt or ann.Game.src.Rooms\.txt$/);
});

test.each(['——', '—-', '–––'])('a rule that a word processor has made %s is still a rule', async (rule) => {
  expect(await load({ 'Rooms.txt': ROOMS.replaceAll('----', rule) })).toEqual(await load({ 'Rooms.txt': ROOMS }));
});

test('a whole number may be exported with a decimal point, unless that could mark thousands', async () => {
  const items = (value) => ({ 'Rooms.txt': ROOMS, 'Items.csv': `name,room,value¶lamp,1,${value}` });
  const puzzles = 'name,question,answer,room,attempts¶Sum,Why?,so,1,2.0';
  const world = await load({ ...items('40.00'), 'Puzzles.csv': puzzles });
  expect([world.items[0].value, world.puzzles[0].attempts]).toEqual([40, 2]);
  expect(await refusal(items('1.000'))).toBe('Items.csv:2: expected a value in plain digits, but found "1.000"');
});

test.each([
  [{ 'notes.txt': 'x' }, 'no world in this folder'],
  [{ 'Rooms.txt': ROOMS, 'Items.txt': 'x', 'Objects.txt': 'x' }, 'several files could hold the items of Rooms.txt'],
  [{ 'Rooms.docx': 'x' }, 'if Rooms.docx holds the rooms, save it as plain text'],
  [{ 'Rooms.txt': '{\\rtf1\\ansi 1¶Hall}' }, 'Rooms.txt: the file is rich text (RTF); save it as plain text'],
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
  fc.constantFrom(
    '# Columns: id, name, text..., n',
    '# Columns: name, room',
    '1 Hall',
    'id',
    'name',
    'north',
    'question',
    'answer',
    'value',
    'room',
  ),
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
    await fc.assert(property, { seed: 1, numRuns: 150 });
  },
);

test.each(['GameItemsList.txt', 'Questions.txt', 'Artifacts.csv', 'Doors.txt'])(
  '%s is named as unread',
  async (name) => {
    const [warning] = warningsOf(await load({ 'Rooms.txt': ROOMS, [name]: 'x' }));
    expect(warning).toContain(`${name}: this file is not read`);
  },
);
