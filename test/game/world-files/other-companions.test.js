import { expect, test } from 'vitest';
import { load, ROOMS, refusal, warningsOf } from './folders.js';

const withRooms = (name, text) => load({ 'Rooms.txt': ROOMS, [name]: text });
const JUDGED = 'no header names the columns, so they are read as';

test.each([
  ['1¶Lamp¶Bright.¶2¶Rope¶Long.'],
  ['Lamp¶Bright.¶¶Rope¶Long.'],
  ['1¶Lamp¶Bright.¶---¶2¶Rope¶Long.¶---'],
  ['1~Lamp~Bright.¶2~Rope~Long.'],
])('items with no rooms: %s', async (text) => {
  expect((await withRooms('Items.txt', text)).items).toEqual([
    { id: '1', name: 'Lamp', description: 'Bright.' },
    { id: '2', name: 'Rope', description: 'Long.' },
  ]);
});

test.each([
  ['Name,Room,Description¶Lamp,3,Bright.¶Rope,Hall,Long.', []],
  ['Name: Lamp¶Description: Bright.¶Location: 3¶Name: Rope¶Description: Long.¶Location: 1', []],
  ['Lamp¶Bright.¶3¶Rope¶Long.¶1', [`Items.txt:1: ${JUDGED}: 1 name, 2 description, 3 room`]],
  ['1¶3¶Lamp¶Bright.¶2¶1¶Rope¶Long.', [`Items.txt:1: ${JUDGED}: 1 id, 2 room, 3 name, 4 description`]],
  ['1¶Lamp¶Bright.¶--¶3¶--¶2¶Rope¶Long.¶--¶1', [`Items.txt:1: ${JUDGED}: 1 id, 2 name, 3 description, 4 room`]],
])('items with rooms: %s', async (text, warnings) => {
  const world = await withRooms('Items.txt', text);
  expect(world.items).toEqual([
    { id: '1', name: 'Lamp', description: 'Bright.', place: '3' },
    { id: '2', name: 'Rope', description: 'Long.', place: '1' },
  ]);
  expect(warningsOf(world)).toEqual(warnings);
});

test.each([
  ['1,2,Lamp,Dented, hot, and bright.¶2,1,Rope,Long.', 0],
  ['1,2,Lamp,Dented, hot, and bright.,¶2,1,Rope,Long.,', 0],
  ['name,room,text¶Lamp,2,Dented, hot, and bright.¶Rope,1,Long.', 0],
  ['name, room, text¶Lamp, 2, Dented, hot, and bright.¶Rope, 1, Long.', 1],
])(
  'commas in a last column of prose are text, with a warning if they look like delimiters: %s',
  async (text, count) => {
    const world = await withRooms('Items.txt', text);
    expect(world.items[0]).toEqual({ id: '1', name: 'Lamp', description: 'Dented, hot, and bright.', place: '2' });
    expect(warningsOf(world).filter((warning) => warning.includes('extra commas'))).toHaveLength(count);
  },
);

test('under an id, a description may run over several lines', async () => {
  const { items } = await withRooms('Items.txt', '1¶Lamp¶Bright,¶and hot.¶2¶Rope¶Long.');
  expect(items.map(({ description }) => description)).toEqual(['Bright,\nand hot.', 'Long.']);
});

test.each([
  ['1,Lamp,Bright.,50¶2,Rope,Long.,2', 'column 4 is not read'],
  ['1,Lamp,Bright.,1,2¶2,Rope,Long.,3,1', 'columns 4, 5 are not read'],
  ['id,name,damage¶1,Lamp,1¶2,Rope,2', 'column 3 (damage) is not read'],
])('a number that may not be a room is not taken for one: %s', async (text, warning) => {
  const world = await withRooms('Items.txt', text);
  expect(world.items.map(({ place }) => place)).toEqual([undefined, undefined]);
  expect(warningsOf(world)).toContain(`Items.txt:1: ${warning}`);
});

test.each([
  ['Items.txt', 'name,price¶Lamp,$5', '2: expected a value in plain digits'],
  ['Items.txt', 'id,name,desc¶1,Lamp, brass,Bright', '2: column 4 is one too many'],
  ['Puzzles.txt', 'question,answer¶Red, or blue?,red', '2: column 3 is one too many'],
  ['Exits.txt', '1,UP 2¶9,UP 1', '2: these are exits of room "9"'],
])('%s is refused: %s', async (name, text, message) => {
  expect(await refusal({ 'Rooms.txt': ROOMS, [name]: text })).toContain(`${name}:${message}`);
});

test.each([
  ['Room|Question|Answer|Tries¶2|What falls?|rain|4¶3|What is 1 + 1?|2|4'],
  ['2¶What falls?¶rain¶4¶3¶What is 1 + 1?¶2¶4'],
  ['1~Wet~What falls?~rain~4~2¶2~Sum~What is 1 + 1?~2~4~3'],
])('puzzles: %s', async (text) => {
  expect((await withRooms('Puzzles.txt', text)).puzzles).toMatchObject([
    { description: 'What falls?', answers: ['rain'], place: '2', attempts: 4 },
    { description: 'What is 1 + 1?', answers: ['2'], place: '3', attempts: 4 },
  ]);
});

test('puzzles whose rooms and attempts look alike get neither', async () => {
  const world = await withRooms('Puzzles.txt', 'What falls?|rain|1|2¶What rises?|smoke|2|3');
  expect(world.puzzles[0]).toEqual({ id: '1', name: 'Puzzle 1', description: 'What falls?', answers: ['rain'] });
  expect(warningsOf(world)).toContain('Puzzles.txt:1: columns 3, 4 are not read');
});

test.each([
  ['Items.txt', 'Lamp¶Rope'],
  ['Items.txt', 'Lamp,1¶2'],
  ['Items.txt', '1¶Lamp|2'],
  ['Items.txt', 'Lamp¶Bright.¶Rope¶Long.'],
  ['Items.txt', '2¶1¶Lamp¶Bright.¶2¶Rope¶Long.'],
  ['Puzzles.txt', '1|What falls?|It is wet|rain¶2|What rises?|It is grey|smoke'],
  ['Puzzles.txt', 'What falls?|2|rain¶What rises?|3|smoke'],
  ['Puzzles.txt', 'What falls?¶rain¶What rises?¶smoke'],
  ['People.txt', 'Smith, the blacksmith'],
])('%s is left out rather than guessed at: %s', async (name, text) => {
  const world = await withRooms(name, text);
  expect([...world.items, ...world.puzzles, ...world.people]).toEqual([]);
  expect(warningsOf(world)).toEqual([expect.stringContaining(`${name}:1: this file is left out`)]);
});

test('a bad synonym costs only its line', async () => {
  const world = await withRooms('Synonyms.txt', 'GRAB = take¶what is this¶GRAB=DROP¶__proto__ LOOK');
  expect(world.synonyms).toEqual({ GRAB: 'TAKE', __PROTO__: 'LOOK' });
  expect(world.warnings.map(({ line }) => line)).toEqual([2, 3]);
});

test('a title above items with one cell on each line gets a warning', async () => {
  const items = 'Lamp¶It is bright.¶1¶--¶Rope¶It is long.¶2';
  const warning = "Items.txt:1: this line is read as an item's name; if it is a title, put # before it";
  expect(warningsOf(await withRooms('Items.txt', `My items¶${items}`))).toContain(warning);
  expect(warningsOf(await withRooms('Items.txt', items.replace('¶1', '¶And hot.¶1')))).not.toContain(warning);
});

test("a spreadsheet's quotes are no part of a synonym", async () => {
  const world = await withRooms('Synonyms.txt', '"GRAB=TAKE"¶"L","LOOK"');
  expect([world.synonyms, world.warnings]).toEqual([{ GRAB: 'TAKE', L: 'LOOK' }, []]);
});
