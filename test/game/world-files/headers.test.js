import fc from 'fast-check';
import { expect, test } from 'vitest';
import { load, ROOMS, refusal, sketch, warningsOf } from './folders.js';

const withRooms = (name, text) => load({ 'Rooms.txt': ROOMS, [name]: text });

/** Each column of two rooms, as its heading and its cells. */
const COLUMNS = [
  ['id', '1', '2'],
  ['name', 'Hall', 'Snug Den'],
  ['text', 'A hall.', 'A den.'],
  ['text', 'A hall.', 'A den.'],
  ['skip', '7', '1'],
  ['skip', 'troll', 'bat'],
  ['up', '2', '0'],
  ['W', '0', '1'],
  ['northeast', '0', '0'],
];

test('a header describes columns in any order, across a row or down the lines', async () => {
  const order = fc.shuffledSubarray(COLUMNS, { minLength: COLUMNS.length });
  const label = fc.constantFrom('# Columns: ', '#columns:', '# Format: ', '# ', '');
  const property = fc.asyncProperty(order, label, fc.constantFrom(...',;|~\t¶'), async (columns, start, delimiter) => {
    const [headings, ...rows] = [0, 1, 2].map((row) => columns.map((column) => column[row]));
    const text = [start + headings.join(', '), ...rows.map((cells) => cells.join(delimiter))].join('¶');
    const world = await load({ 'Rooms.txt': text });
    expect(sketch(world)).toEqual(['1|Hall|A hall.\nA hall.|UP 2', '2|Snug Den|A den.\nA den.|WEST 1']);
    expect(world.warnings).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ['a delimiter after each row', '# Columns: id;name;text;N E S W¶1;Hall;A hall.;2,0,0,0;¶2;Den;A den.;0,0,1,0;'],
  ['directions in one cell', '# Columns: id, name, text, W S E N¶1|Hall|A hall.|0,0,0,2¶2|Den|A den.|0,1,0,0'],
  ['no ids', '# Columns: name, text, north, south¶Hall;A hall.;2;0¶Den;A den.;0;1'],
  ['a header of its own', '# Columns: id, name, text, n, s¶nr;navn;tekst;opp;ned¶1;Hall;A hall.;2;0¶2;Den;A den.;0;1'],
  [
    'ruled lines',
    '# Columns: id, name, skip, text, n, s¶1¶Hall¶--¶Dark room¶A hall.¶2¶0¶--¶2¶Den¶--¶Lit room¶A den.¶0¶1',
  ],
  ['labelled cells', '# id, name, text, exits¶ID: 1¶Name: Hall¶Text: A hall.¶N: 2¶ID: 2¶Name: Den¶Text: A den.¶S: 1'],
])('rooms with %s', async (_, text) => {
  const world = await load({ 'Rooms.txt': text });
  expect([sketch(world), world.warnings]).toEqual([['1|Hall|A hall.|NORTH 2', '2|Den|A den.|SOUTH 1'], []]);
});

test('a heading that ends in dots takes any number of lines', async () => {
  const world = await load({ 'Rooms.txt': '# Columns: id, name, text..., up¶1¶Hall¶Big,¶and cold.¶2¶2¶Den¶Snug.¶0' });
  expect(sketch(world)).toEqual(['1|Hall|Big,\nand cold.|UP 2', '2|Den|Snug.|']);
});

test.each([
  ['Items.txt', '# Columns: skip, room, name¶1¶2¶Lamp¶2¶1¶Rope'],
  ['Items.txt', '# Columns: name, value, room¶Lamp~1~2¶Rope~2~1'],
  [
    'Puzzles.txt',
    '# Format: roomNumber|name|description|correctAnswer¶2|Tide|What comes?|tide¶1|Knot|What holds?|knot',
  ],
  ['Puzzles.txt', '# Columns: answer, attempts, room, question¶7¶1¶2¶Days¶4¶2¶1¶Seasons'],
])('%s gets its rooms from a header: %s', async (name, text) => {
  const { items, puzzles, warnings } = await withRooms(name, text);
  expect([[...items, ...puzzles].map(({ place }) => place), warnings]).toEqual([['2', '1'], []]);
});

test('an exits file may have one cell on each line', async () => {
  const world = await load({ 'Rooms.txt': '1|Hall¶2|Den', 'Exits.txt': '# Columns: room, d, u¶1¶0¶2¶2¶1¶0' });
  expect(sketch(world)).toEqual(['1|Hall||UP 2', '2|Den||DOWN 1']);
});

test.each([
  ['1,Hall,A hall.,2,0,0,0,0,0,1¶2,Den,A den.,0,0,1,0,0,0,1', 'n e s w u d skip', 'A hall.'],
  ['1,Hall,A hall.,Cold.,---,false,2,0,0,0¶2,Den,A den.,Warm.,---,false,0,0,1,0', 'n e s w', 'A hall.\nCold.'],
  ['1|Hall|A hall.|0,0,0,0,0,2¶2|Den|A den.|1,0,0,0,0,0', 's u d e w n', 'A hall.'],
  ['1¶Hall¶A hall.¶0¶2¶2¶Den¶A den.¶1¶0', 's n', 'A hall.'],
])(
  'a refusal is short, shows the first record, and gives a header that makes it load: %s',
  async (text, words, prose) => {
    const message = await refusal({ 'Rooms.txt': text });
    expect(message).toContain('the first record is [1 | Hall | A hall. | ');
    expect(message.length).toBeLessThan(300);
    const headings = words.split(' ');
    const header = /# Columns:.*/.exec(message)[0].replace(/\?/g, () => headings.shift());
    const world = await load({ 'Rooms.txt': `${header}¶${text}` }, { strict: true });
    expect([headings, sketch(world)[0]]).toEqual([[], `1|Hall|${prose}|NORTH 2`]);
  },
);

test('a companion that is left out is offered a header too', async () => {
  const [warning] = warningsOf(await withRooms('Puzzles.txt', 'What falls?|2|rain¶What rises?|3|smoke'));
  expect(warning).toMatch(/left out.*\[What falls\? \| 2 \| rain\].*# Columns: question, \?, \?$/);
});

test.each([
  [
    'a line too many',
    '# Columns: id, name, text, up¶1¶Hall¶Big,¶and cold.¶2¶2¶Den¶Snug.¶0',
    ":2: the header doesn't fit",
  ],
  ['a line too few', '# Columns: id, name, text, up¶1¶Hall¶Big.¶2¶2¶Den¶Snug.', ":6: the header doesn't fit"],
  ['a gap left in', '# Columns: id, name, ?, up¶1¶Hall¶2¶0¶2¶Den¶1¶0', ':1: the heading "?" is not known'],
])('a header with %s is refused', async (_, text, message) => {
  expect(await refusal({ 'Rooms.txt': text })).toContain(`Rooms.txt${message}`);
});

const TWO_ROOMS = ['1|Hall|A half-lit hall.|NORTH 2', '2|Den|A den.|SOUTH 1'];

test.each([':', '#', '/', '||', '::', ' - '])('the header offered for cells split by "%s" loads them', async (sign) => {
  const text = '1,Hall,A half-lit hall.,2,0¶2,Den,A den.,0,1'.replaceAll(',', sign);
  const [header] = /# Columns:.*/.exec(await refusal({ 'Rooms.txt': text }));
  const world = await load({ 'Rooms.txt': `${header.replace('?', 'n').replace('?', 's')}¶${text}` }, { strict: true });
  expect(sketch(world)).toEqual(TWO_ROOMS);
});

test.each([
  ['blanks between its cells', '# Columns: room n s¶1  2 0¶2  0 1'],
  ['no ids', '# Columns: n, s¶2,0¶0,1'],
  ['no ids, under a header row', 'north,south¶2,0¶0,1'],
])('an exits file with %s', async (_, text) => {
  const world = await load(
    { 'Rooms.txt': '1|Hall|A half-lit hall.¶2|Den|A den.', 'Exits.txt': text },
    { strict: true },
  );
  expect(sketch(world)).toEqual(TWO_ROOMS);
});

test.each([
  ['quotes', '"# Columns: id"," name"," text"," n"," s"'],
  ['empty cells', '# Columns: id, name, text, n, s,,'],
  ['a title', 'My rooms,,,,¶# Columns: id, name, text, n, s'],
])('a header holds when a spreadsheet adds %s', async (_, header) => {
  const world = await load({ 'Rooms.txt': `${header}¶1,Hall,A half-lit hall.,2,0¶2,Den,A den.,0,1` });
  expect(sketch(world)).toEqual(TWO_ROOMS);
});

test('a skipped cell is not read, even if it looks like an exit or an item', async () => {
  const text = '# Columns: id, name, skip, up¶1|Hall|N:2|2¶2|Den|Item: key|0';
  expect(sketch(await load({ 'Rooms.txt': text }, { strict: true }))).toEqual(['1|Hall||UP 2', '2|Den||']);
});

test.each([
  ['semicolons in the text', '# Columns: name, text, room¶Lamp,Hot; bright.,1¶Rope,Long; stiff.,2'],
  ['no digit in the first row', '# Columns: room, name, text¶PLAYER,Lamp,Bright.¶2,Rope,Long.'],
])('items under a header are all read, with %s', async (_, text) => {
  const { items, warnings } = await withRooms('Items.txt', text);
  expect([items.map(({ name }) => name), warnings]).toEqual([['Lamp', 'Rope'], []]);
});

test('the last cell may be a question with commas', async () => {
  const { puzzles } = await withRooms('Puzzles.txt', '# Columns: room, answer, question¶1,rain,Well, what falls?');
  expect(puzzles[0].description).toBe('Well, what falls?');
});

test.each([
  ['Items.txt', '# Columns: room, name, text¶1|Lamp|Hot.¶2|Long.', ':3: this row has 2 cells, and the header has 3'],
  ['Items.txt', '# Columns: name, room, skip¶Lamp|1|true¶Rope|1|2|true', ':3: this row has 4 cells'],
  ['Items.txt', '# Columns: name, room, weight¶Lamp|1|5', ':1: the heading "weight" is not known'],
  ['Items.txt', 'Lamp:Bright.:2¶Rope:Long.:1', ':1: this file is left out'],
  ['Rooms.txt', '# Columns: id, name, n, north¶1|Hall|2|0¶2|Den|0|1', ':1: the heading "north" is given twice'],
])('%s that could be misread gets a warning: %s', async (name, text, message) => {
  expect(warningsOf(await withRooms(name, text)).join('\n')).toContain(name + message);
});

test.each([
  ['# Columns: name, room¶Lamp,1¶2', 'Items.txt:3: this row has 1 cells, and the header has 2'],
  ['# Columns: name, room¶Lamp, 1¶2¶3¶1', 'Items.txt:3: this row has 1 cells, and the header has 2'],
  ['# Columns: name, room¶Lamp|Hall¶Den', 'Items.txt:3: this row has 1 cells, and the header has 2'],
  ['# Columns: name:room¶Lamp:1¶2', 'Items.txt:3: this row has 1 cells, and the header has 2'],
  ['# Columns: name, room, value¶Lamp;1;5¶2¶3', 'Items.txt:3: this row has 1 cells, and the header has 3'],
  ['# Columns: room, name¶2¶1\tLamp', 'Items.txt:2: this line is taken as a title, and is not read'],
  ['# Format: name, room¶Lamp,1¶2', 'Items.txt:3: the item "2" has no room; the seed deals it'],
])('short rows never make a whole row pass for one cell: %s', async (text, warning) => {
  const world = await withRooms('Items.txt', text);
  expect(world.items[0]).toMatchObject({ name: 'Lamp', place: '1' });
  expect(warningsOf(world)).toContain(warning);
});

test('a whole row is not one cell in a puzzles or a rooms file either', async () => {
  const puzzles = await withRooms('Puzzles.txt', '# Columns: question, answer¶What falls?|rain¶2');
  expect(puzzles.puzzles).toMatchObject([{ description: 'What falls?', answers: ['rain'] }]);
  expect(warningsOf(puzzles)).toContain('Puzzles.txt:3: this puzzle has no answer; it is left out');
  expect(await refusal({ 'Rooms.txt': '# Columns: name, north¶Hall|1¶1' })).toMatch(/^Rooms.txt:3: /);
});

test.each(['Key, brass', '1,000 coins', 'Hook; bent'])('%s is still one cell', async (name) => {
  const world = await withRooms('Items.txt', `# Columns: name, room¶${name}¶2`);
  expect([world.items, world.warnings]).toEqual([[{ id: '1', name, place: '2' }], []]);
});

test('a list of exits is still one cell', async () => {
  const world = await load({ 'Rooms.txt': '# Columns: name, exits¶Hall¶N:2,S:0¶Den¶N:0,S:1' });
  expect([sketch(world), world.warnings]).toEqual([['1|Hall||NORTH 2', '2|Den||SOUTH 1'], []]);
});

test.each(['\t', ';', '; ', '|', '~'])('commas in a cell do not split rows that %j splits', async (sign) => {
  const files = {
    'Rooms.txt': '# Columns: skip, skip, east, name¶1,2→1,2,3→2→Hall¶3,4→1,2,3→1→Den',
    'Items.txt': '# Columns: skip, name, room, skip¶1,2,3,4→Lamp→2→x¶5,6,7,8→Rope→1→y',
    'Puzzles.txt': '# Columns: room, question, answer, skip¶1→What falls?→rain→1,2,3,4',
    'Exits.txt': '# Columns: skip, up¶1,2→2¶3,4→0',
  };
  for (const name in files) files[name] = files[name].replaceAll('→', sign);
  const world = await load(files, { strict: true });
  expect(sketch(world)).toEqual(['1|Hall||EAST 2,UP 2', '2|Den||EAST 1']);
  expect(world.items.map(({ name, place }) => `${name} ${place}`)).toEqual(['Lamp 2', 'Rope 1']);
  expect(world.puzzles).toMatchObject([{ place: '1', description: 'What falls?', answers: ['rain'] }]);
});

test.each([
  ['semicolons in a skipped cell of rows that commas split', '# Columns: skip, name, room¶a;b;c,Lamp,2'],
  ['a header in another comment', '# Format: skip, name, room¶1,2,3\tLamp\t2'],
  ['a header in another comment, and a delimiter after each row', '# Format: skip, name, room¶1,2,3;Lamp;2;'],
  ['a header that is no comment', 'skip, name, room¶1,2,3;Lamp;2'],
  ['a header row of less usual headings', 'name,skip,place¶Lamp,x,2'],
])('an item is read rightly with %s', async (_, text) => {
  const { items, warnings } = await withRooms('Items.txt', text);
  expect([items, warnings]).toEqual([[{ id: '1', name: 'Lamp', place: '2' }], []]);
});

test('a row with a cell too many is reported, though its commas would fit the header', async () => {
  const world = await withRooms('Items.txt', '# Columns: name, room, skip¶Lamp\t2\t1,2,3\tx');
  expect(world.items).toEqual([{ id: '1', name: 'Lamp', place: '2' }]);
  expect(warningsOf(world)).toContain('Items.txt:2: this row has 4 cells, and the header has 3');
});

test('where two delimiters fit alike a warning says so, and quotes settle it', async () => {
  const doubtful = await withRooms('Items.txt', '# Columns: name, text¶Lamp, Hot; bright.');
  expect(warningsOf(doubtful)[0]).toMatch(/^Items.txt:2: the rows are split at ";", but "," fits as well; put quotes/);
  const settled = await withRooms('Items.txt', '# Columns: name, text¶Lamp, "Hot; bright."');
  expect(settled.items).toEqual([{ id: '1', name: 'Lamp', description: 'Hot; bright.' }]);
  expect(warningsOf(settled).join()).not.toContain('fits as well');
});
