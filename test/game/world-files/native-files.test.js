import { expect, test } from 'vitest';
import { invalidRecord } from '../../../lib/game/world/definition/origins.ts';
import { brief, load, ROOMS, refusal, sketch, warningsOf } from './folders.js';

const FILES = {
  'RoomMap2.txt': `# A comment
1
Café
It’s warm.
# of chairs: many
----
kind: town
NORTH 2
DOWN yard/brass key
----
# Another
2
Mill
----
SOUTH 1
*: yard
----
yard
Yard
----
FORCED EXIT
----
`,
  'Items.txt': `7
brass key
Green with age.
----
room: 2
value: 40
alias: key
alias: brass
----
8
axe
----
owner: Smith
kind: weapon
----
9
coin
----
----
`,
  'Puzzles.txt': `1
The miller
What runs but never walks?
----
room: 2
answer: water
answer: a river
attempts: 2
hint: Look outside.
reward: coin
opens: SOUTH
----
`,
  'People.txt': '1\nSmith\nSooty.\n----\nroom: 1\nkind: shopkeeper\n----\n',
};

const WORLD = {
  places: [
    {
      id: '1',
      name: 'Café',
      description: 'It’s warm.\n# of chairs: many',
      kind: 'town',
      exits: [
        { verb: 'NORTH', to: '2' },
        { verb: 'DOWN', to: 'yard', key: 'brass key' },
      ],
    },
    {
      id: '2',
      name: 'Mill',
      exits: [
        { verb: 'SOUTH', to: '1' },
        { verb: '*', to: 'yard' },
      ],
    },
    { id: 'yard', name: 'Yard', exits: [{ verb: 'FORCED', to: 'EXIT' }] },
  ],
  items: [
    { id: '7', name: 'brass key', description: 'Green with age.', place: '2', value: 40, aliases: ['key', 'brass'] },
    { id: '8', name: 'axe', owner: 'Smith', kind: 'weapon' },
    { id: '9', name: 'coin' },
  ],
  puzzles: [
    {
      id: '1',
      name: 'The miller',
      description: 'What runs but never walks?',
      place: '2',
      answers: ['water', 'a river'],
      attempts: 2,
      hint: 'Look outside.',
      reward: 'coin',
      opens: 'SOUTH',
    },
  ],
  people: [{ name: 'Smith', description: 'Sooty.', kind: 'shopkeeper', place: '1' }],
  synonyms: {},
};

test.each([
  ['as it is', (text) => text],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with CR', (text) => text.replaceAll('\n', '\r')],
  ['with a byte order mark', (text) => `\ufeff${text}`],
  ['as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['as Windows-1252', (text) => Buffer.from(text.replace('’', '\x92'), 'latin1')],
  ['with stray blanks', (text) => text.replaceAll('\n', ' \t\n  ').replace(/(?<=NORTH|room:) /g, '\t  ')],
  ['with empty lines', (text) => `\n${text.replaceAll('\n', '\n\n')}`],
  ['with no final line break', (text) => text.trimEnd()],
  ['with other rules', (text) => text.replaceAll('----', '_')],
  [
    'in other letter case',
    (text) =>
      text
        .replace(/^\w+:/gm, (key) => key.toUpperCase())
        .replace(/NORTH|SOUTH|FORCED EXIT/g, (verb) => verb.toLowerCase()),
  ],
])('a world reads the same %s', async (_, save) => {
  const world = await load(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)])));
  expect(world).toStrictEqual(WORLD);
  expect(world.warnings).toEqual([]);
});

test('a rooms file needs no ruled lines', async () => {
  const world = await load({
    'RoomMap2.txt': '1¶Hall¶Go¶Down 3 steps¶north 2¶XYZZY 5¶2¶Den¶A dead end.¶5¶Pit¶Up 1/rope',
  });
  expect(sketch(world)).toEqual(['1|Hall|Go\nDown 3 steps|NORTH 2,XYZZY 5', '2|Den|A dead end.|', '5|Pit||UP 1/rope']);
});

test('between rules, text may look like an exit or an id', async () => {
  const world = await load({
    'Rooms.txt': '1¶Hall¶A sign says:¶North 2¶and no more.¶----¶UP 2¶----¶2¶Den¶Built in¶1984¶or so.¶----¶----',
  });
  expect(sketch(world)).toEqual(['1|Hall|A sign says:\nNorth 2\nand no more.|UP 2', '2|Den|Built in\n1984\nor so.|']);
});

const FLAWED = {
  'Rooms.txt': '1¶Hall¶----¶NORTH 9¶UP 1/wand¶----¶2¶Den¶----¶SOUTH 1¶----',
  'Items.txt': '1¶lamp¶----¶----¶2¶rope¶----¶room: 9¶----¶3¶gem¶----¶room: 1¶----¶4¶hat¶----¶owner: Nobody¶----',
  'Puzzles.txt': '1¶A¶----¶answer: a¶reward: gem¶----¶2¶B¶----¶room: 1¶answer: b¶reward: cup¶opens: NORTH¶----',
};

test('what leads nowhere is left out with a warning that says where', async () => {
  const world = await load(FLAWED);
  expect(warningsOf(world)).toEqual([
    'Rooms.txt:4: the exit "NORTH" leads to room "9", which does not exist; it is left out',
    'Rooms.txt:5: the key "wand" names no item, so this exit can never be used',
    'Rooms.txt:7: room "2" cannot be reached from the first room',
    'Puzzles.txt:1: the puzzle "A" has no room, so it is never asked',
    'Puzzles.txt:7: the puzzle "B" opens "NORTH", which is no exit of its room; it opens nothing',
    'Puzzles.txt:7: the puzzle "B" gives "cup", which names no item; it gives nothing',
    'Items.txt:1: the item "lamp" has no room; the seed deals it',
    'Items.txt:5: the item "rope" is in room "9", which does not exist; the seed deals it',
    'Items.txt:10: the item "gem" is a reward, so its puzzle holds it; its room or owner is ignored',
    'Items.txt:15: the item "hat" belongs to "Nobody", who does not exist; the seed deals it',
  ]);
  expect(world.warnings[0].line).toBe(4);
  expect(sketch(world)[0]).toBe('1|Hall||UP 1/wand');
  expect(world.items.filter(({ place, owner }) => place ?? owner)).toEqual([]);
});

test('strict makes a warning an error', async () => {
  expect(await refusal(FLAWED, { strict: true })).toMatch(/^Rooms.txt:4: the exit "NORTH" leads to room "9"/);
  expect(await load(FILES, { strict: true })).toEqual(WORLD);
});

test('a flood of warnings is counted', async () => {
  const world = await load({ 'Rooms.txt': `1¶Hall¶${'NORTH 9¶'.repeat(130)}` });
  expect(warningsOf(world).slice(100)).toEqual(['Rooms.txt: and 30 more warnings']);
});

test.each([
  ['Rooms.txt', `${ROOMS}¶2¶Again¶----¶----`, '17: duplicate room id "2", first used on line 6'],
  ['Rooms.txt', '1¶Hall¶----¶UP 1¶You can go up.¶----', '5: expected a line such as "NORTH 2"'],
  ['Rooms.txt', '1¶Hall¶----¶UP 2¶----¶2¶----¶DOWN 1¶----', '8: expected the id of the next room'],
  ['Rooms.txt', '1¶Hall¶----¶kind: mine¶kind: town', '5: this room already has a kind'],
  ['Rooms.txt', '1¶Hall¶UP 1¶2', '4: this room has no name'],
  ['Items.txt', '1¶a¶----¶----¶1¶b¶----¶----', '5: duplicate id "1"'],
  ['Items.txt', '1¶a¶----¶rom: 2¶----', '4: expected "key: value" with one of the keys room, owner'],
  ['Items.txt', '1¶a¶----¶value: 1,200¶----', '4: expected "value" to be a whole number'],
  ['Items.txt', '1¶a¶----¶value: 9999999999999¶----', '1: items[0].value must be a whole number from 0 to'],
  ['Items.txt', '1¶a¶----¶room: 1¶room: 2¶----', '5: "room" is given twice'],
  ['Items.txt', '1¶a¶----¶room: 1¶owner: PLAYER¶----', '1: this item has both a room and an owner'],
  ['Items.txt', 'My items¶1¶a¶----¶room: 1¶----', '1: expected a line such as "room: 2", or the id'],
  ['Puzzles.txt', '1¶a¶----¶room: 1¶----', '1: this puzzle has no answer'],
  ['People.txt', '1¶Smith¶----¶room: 9¶----', '1: "Smith" is in room "9", which does not exist'],
  ['People.txt', '1¶Smith¶----¶room: 1¶----¶2¶Smith¶----¶room: 1¶----', '6: duplicate name "Smith"'],
])('%s is refused: %s', async (name, text, message) => {
  expect(await refusal({ 'Rooms.txt': ROOMS, [name]: text })).toContain(`${name}:${message}`);
});

test.each([[undefined], [1]])('an unknown kind can be traced to its line, with exits: %s', async (exits) => {
  const { places, items, people } = await load(FILES, { exits });
  expect([places[0], items[1], people[0]].map((record) => brief(invalidRecord(record, 'bad')))).toEqual([
    'RoomMap2.txt:2: bad',
    'Items.txt:10: bad',
    'People.txt:1: bad',
  ]);
});
