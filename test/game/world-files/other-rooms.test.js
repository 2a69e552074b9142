import { expect, test } from 'vitest';
import { load, refusal, sketch, warningsOf } from './folders.js';

const TWO_ROOMS = ['1|Hall|A hall.|NORTH 2', '2|Den|A den.|SOUTH 1'];

test.each([
  ['stale flags', '1¶Hall¶A hall.¶true¶---¶North 2¶+++¶2¶false¶Den¶A den.¶_¶S 1¶False¶-'],
  ['closing rules only', '1¶Hall¶A hall.¶NORTH 2¶----¶2¶Den¶A den.¶SOUTH 1¶----'],
  ['a forgotten rule', '1¶Hall¶A hall.¶NORTH 2¶2¶Den¶A den.¶----¶SOUTH 1¶----'],
  ['walls given as 0', '1¶Hall¶A hall.¶----¶NORTH 2¶EAST 0¶WEST 0¶2¶Den¶A den.¶----¶SOUTH 1¶NORTH 0'],
  ['padded ids', '01¶Hall¶A hall.¶NORTH 2¶02¶Den¶A den.¶SOUTH 001'],
  ['labelled lines', 'ID: 1¶Name: Hall¶Description: A hall.¶North: 2¶ID: 2¶Name: Den¶Description: A den.¶South: 1'],
  ['an id and a name on one line', '1 Hall¶A hall.¶NORTH 2¶2. Den¶A den.¶SOUTH 1'],
  ['a header', 'RoomID,Name,Description,North,South,Visited¶1,Hall,A hall.,2,0,false¶2,Den,"A den.",,1,false'],
  ['exported numbers', 'id,name,text,north,south¶1,Hall,A hall.,2.0,¶2,Den,A den.,,1.0'],
  ['moved columns', 'Description\tS\tName\tN\tID¶A hall.\t0\tHall\t2\t1¶A den.\t1\tDen\t0\t2'],
  ['a header in a comment', '# id|name|text|S,W,N,E¶1|Hall|A hall.|0,0,2,0¶2|Den|A den.|1,0,0,0'],
  ['six directions', 'id;name;desc;Exits (U,D,N,S,E,W)¶1;Hall;A hall.;0 0 2 0 0 0¶2;Den;A den.;0 0 0 1 0 0'],
  ['rooms given by name', 'id,name,desc,north,south¶1,Hall,A hall.,Den,none¶2,Den,A den.,none,Hall'],
  ['labelled exits', '1 ; Hall ; A hall. ; N:2,S:0¶2 ; Den ; A den. ; N:0,S:1'],
  ['exits before the name', '1~NORTH 2~Hall~A hall.¶2~SOUTH 1~Den~A den.'],
  ['a cell for each word', '1,Hall,A hall.,NORTH,2,EAST,0¶2,Den,A den.,SOUTH,1'],
  [
    'Markdown',
    '| id | name | text | exits |¶|---|---|---|---|¶| 1 | Hall | A hall. | n 2 |¶| 2 | Den | A den. | s 1 |',
  ],
])('rooms with %s', async (_, text) => {
  const world = await load({ 'Rooms.txt': text });
  expect(sketch(world)).toEqual(TWO_ROOMS);
  expect(world.warnings).toEqual([]);
});

test.each([
  ['N,E,S,W', '1,Hall,A hall.,2,0,0,0¶2,Den,A den.,0,0,1,0'],
  ['N,S,E,W', '1~false~Hall~2~0~0~0~A hall.¶2~false~Den~0~1~0~0~A den.'],
  ['N,S,E,W', '1|Hall|A hall.|2,-1,-1,-1¶2|Den|A den.|-1,1,-1,-1'],
  ['N,S,E,W', '1¶Hall¶A hall.¶2~0~0~0¶2¶Den¶A den.¶0~1~0~0'],
  ['N,E,S,W', '1¶Hall¶A hall.¶2¶0¶0¶0¶2¶Den¶A den.¶0¶0¶1¶0'],
  ['N,E,S,W', '1¶Hall¶A hall.¶----¶2 0 0 0¶----¶2¶Den¶A den.¶----¶0 0 1 0¶----'],
])('four numbers are read as %s, with a warning: %s', async (order, text) => {
  const world = await load({ 'Rooms.txt': text });
  expect(sketch(world)).toEqual(TWO_ROOMS);
  expect(warningsOf(world)).toEqual([
    expect.stringContaining(`Rooms.txt:1: no header names the directions, so they are read as ${order}`),
  ]);
});

test.each([['1,NORTH 2¶2,SOUTH 1'], ['1¶north 2¶2¶south 1'], ['1,N,2¶2,S,1¶2,E,0'], ['Room,North,South¶1,2,0¶2,0,1']])(
  'exits in their own file: %s',
  async (exits) => {
    for (const rooms of ['1¶Hall¶A hall.¶2¶Den¶A den.', '1|Hall|A hall.¶2|Den|A den.']) {
      expect(sketch(await load({ 'Rooms.txt': rooms, 'Exits.txt': exits }))).toEqual(TWO_ROOMS);
    }
  },
);

test.each([
  ['0,None,No room,0,0,0,0¶1,Hall,A hall.,2,0,0,0¶2,Den,A den.,0,0,1,0'],
  ['id,name,text,n,s¶1,Hall,A hall.,2,0¶2,Den,A den.,0,1¶0,None,,,'],
  ['0|None|No room|N:0,S:0¶1|Hall|A hall.|N:2,S:0¶2|Den|A den.|N:0,S:1'],
  ['0¶None¶No room¶1¶Hall¶A hall.¶NORTH 2¶SOUTH 0¶EAST 0¶2¶Den¶A den.¶SOUTH 1'],
])('a room 0 that stands for no room is left out: %s', async (text) => {
  const world = await load({ 'Rooms.txt': text });
  expect(sketch(world)).toEqual(TWO_ROOMS);
  expect(warningsOf(world)[0]).toContain('room 0 has no exit');
});

test('a room 0 with no exit is real where -1 means none', async () => {
  const world = await load({ 'Rooms.txt': 'id,name,n,d¶1,Hall,-1,0¶0,Pit,-1,-1' });
  expect([sketch(world), world.warnings]).toEqual([['1|Hall||DOWN 0', '0|Pit||'], []]);
});

test.each([
  ['SOUTY', 'SOUTH', '1 Hall¶A hall.¶NORTH 2¶2 Den¶A den.¶SOUTY 1'],
  ['NROTH', 'NORTH', '1¶Hall¶UP 2¶2¶Den¶UP 1¶nroth 1'],
  ['EASST', 'EAST', '1¶Hall¶--¶UP 2¶--¶2¶Den¶--¶EASST 1¶REST 1¶TOWN 1¶--'],
  ['SOTHWEST', 'SOUTHWEST', '1,Hall,UP 2¶2,Den,UP 1,SOTHWEST 1'],
])('the exit %s is kept, and %s is suggested', async (verb, meant, text) => {
  const world = await load({ 'Rooms.txt': text });
  expect(world.places[1].exits).toContainEqual({ verb, to: '1' });
  expect(warningsOf(world)).toEqual([expect.stringContaining(`"${verb}" is no direction; did you mean ${meant}?`)]);
});

test('quotes are text unless they enclose a cell', async () => {
  const typed = await load({ 'Rooms.txt': '1~Hall~"Hush," it says~N 2¶2~Den~"Beware~S 1¶3~Pit~Keep out"~U 1' });
  expect(typed.places.map(({ description }) => description)).toEqual(['"Hush," it says', '"Beware', 'Keep out"']);
  const saved = await load({ 'Rooms.csv': '1,Hall,"Big, ""old""\r\nhall.",N 2\r\n2,Den,A den.,S 9' });
  expect(saved.places[0].description).toBe('Big, "old"\nhall.');
  expect(saved.warnings[0].line).toBe(3);
});

test('what a table holds besides rooms is reported', async () => {
  const world = await load({ 'Rooms.txt': 'My map¶id,name,monster,north¶1,North 2,troll,1' });
  expect(sketch(world)).toEqual(['1|North 2||NORTH 1']);
  expect(warningsOf(world)).toEqual([
    'Rooms.txt:1: this line is taken as a title, and is not read',
    'Rooms.txt:2: column 3 (monster) is not read',
  ]);
});

test.each([
  ['a section after the exits', '1¶Hall¶---¶UP 2¶---¶---¶2¶Den¶---¶DOWN 1¶---¶0, 1', '2'],
  ['a section before the exits, and a room 0', '1¶Hall¶-¶-¶UP 0¶-¶0¶Den¶-¶0¶1¶-¶DOWN 1¶-', '0'],
  ['a labelled cell', '1;Hall;U:2¶2;Den;D:1;I:0,1', '2'],
  ['a column of names', '1~Hall~A big hall.~U 2~none¶2~Den~A small den.~D 1~Lamp, rope', '2'],
])('rooms list their items in %s', async (_, rooms, place) => {
  const world = await load({ 'Rooms.txt': rooms, 'Items.txt': '0¶Lamp¶Bright.¶1¶Rope¶Long.' });
  expect(world.items.map((item) => item.place)).toEqual([place, place]);
  expect(world.warnings).toEqual([]);
});

test.each([
  ['numbers and slashes', '1¶Gate¶-----¶IN  2/PASS¶IN  3¶¶2¶Yard¶-----¶¶3¶-¶Go home.¶-----¶FORCED 0', ['1', '2', '3']],
  ['spaced keys', '1¶Gate¶-----¶IN 2 PASS¶IN 3¶2¶Yard¶-----¶3¶-¶Go home.¶-----¶FORCED 0', ['1', '2', '3']],
  ['names', 'A¶Gate¶-----¶IN: B/PASS¶IN: c¶¶B¶Yard¶-----¶¶C¶-¶Go home.¶-----¶FORCED: EXIT', ['A', 'B', 'C']],
])('a Stanford world with %s', async (_, rooms, [gate, yard, home]) => {
  const world = await load({
    'FortRooms.txt': rooms,
    'FortObjects.txt': `PASS¶a pass, signed¶PLAYER¶FLAG¶a flag¶${yard}¶¶DRUM¶a drum¶${gate}`,
    'FortSynonyms.txt': 'enter=in¶PAPER PASS',
  });
  expect(sketch(world)).toEqual([
    `${gate}|Gate||IN ${yard}/PASS,IN ${home}`,
    `${yard}|Yard||`,
    `${home}||Go home.|FORCED EXIT`,
  ]);
  expect(world.items).toEqual([
    { id: '1', name: 'PASS', description: 'a pass, signed', owner: 'PLAYER' },
    { id: '2', name: 'FLAG', description: 'a flag', place: yard },
    { id: '3', name: 'DRUM', description: 'a drum', place: gate },
  ]);
  expect(world.synonyms).toEqual({ ENTER: 'IN', PAPER: 'PASS' });
  expect(world.warnings).toEqual([]);
});

test('a compass exit to 0 never ends the game unannounced', async () => {
  const stanford = await load({ 'Rooms.txt': '1¶Hall¶-----¶NORTH 0' });
  expect(sketch(stanford)).toEqual(['1|Hall||NORTH EXIT']);
  expect(warningsOf(stanford)).toEqual(['Rooms.txt:4: NORTH 0 is read as ending the game, not as a wall']);
  expect(sketch(await load({ 'Rooms.txt': '1¶Hall¶----¶NORTH 0¶----' }))).toEqual(['1|Hall||']);
});

test.each([
  ['prose', 'Dear diary, no rooms today.', '1: this layout is not known'],
  ['a title', 'Rooms¶1¶Hall¶----¶UP 1¶----', '2: expected the name of room "Rooms"'],
  ['a count', '1¶10¶Hall¶----¶UP 10¶----', '2: expected the name of room "1"'],
  ['exits written backwards', '1¶Hall¶----¶2 UP¶----¶2¶Den¶----¶1 DOWN¶----', '1: found no exits'],
  ['no exits', '1¶Hall¶A hall.¶2¶Den¶A den.', '1: found no exits'],
  ['a comma in one text', '1,Hall,Big, old.,2,0,0,0¶2,Den,A den.,0,0,1,0', '2: this row has 7 columns'],
  ['a comma in each text', '1,Hall,Big, old hall.,N 2¶2,Den,Small, warm den.,S 1', '1: column 3 is one too many'],
  ['five numbers', '1~Hall~0~2~0~0~0¶2~Den~0~0~0~1~0', "1: can't tell which numbers are exits"],
  ['six unnamed directions', '1|Hall|2,0,0,0,0,0¶2|Den|0,0,1,0,0,0', '1: expected 4 room numbers'],
  ['a third order', '1,Hall,2,0,0,0¶2,Den,0,0,0,1', '1: the exits are in neither the order'],
  ['0 as a room and a wall', '0,Hall,1,0,0,0¶1,Den,0,0,0,0', '1: there is a room 0'],
  ['a broken row', '1~Hall~A long¶hall.~N 2¶2~Den~S 1¶3~Pit~S 1', "2: expected a room's id in column 1"],
  ['a failed formula', '1,Hall,N 2¶2,Den,S 1¶#REF!,Pit,S 1', "3: expected a room's id in column 1"],
  ['a broken exit', '1|Hall|N:2,E:two¶2|Den|S:1', '1: expected exits such as "N:2,S:5"'],
])('a rooms file with %s is refused', async (_, text, message) => {
  expect(await refusal({ 'Rooms.txt': text })).toContain(`Rooms.txt:${message}`);
});

const OSLO = {
  'steder.txt': 'Et loft, fullt av støv.¶En kjeller.¶¶En brygge.¶En låve.¶Et tårn.',
  'gjenstander.txt': 'lykt 40¶gammel nøkkel\t7',
};

test('Oslo lists get a map and chests from the seed', async () => {
  const world = await load(OSLO);
  expect(world.places.map(({ name, exits }) => [name, exits.length])[0]).toEqual(['Et loft, fullt av støv.', 3]);
  expect(world.items).toEqual([
    { id: '1', name: 'lykt', value: 40, place: expect.any(String) },
    { id: '2', name: 'gammel nøkkel', value: 7, place: expect.any(String) },
  ]);
  expect(world.warnings).toEqual([]);
  expect(await load(OSLO, { seed: 1, exits: 3 })).toEqual(world);
  expect(await load(OSLO, { seed: 2 })).not.toEqual(world);
  expect((await load(OSLO, { exits: 1 })).places.map(({ exits }) => exits.map(({ to }) => to).join())).toEqual([
    ...'23451',
  ]);
  expect(await refusal({ ...OSLO, 'gjenstander.txt': 'lykt 40¶tau' })).toContain(
    'gjenstander.txt:2: expected a name and a whole value',
  );
});

test('a room 0 that is shut stays where -1 is the mark for no exit', async () => {
  const world = await load({ 'Rooms.txt': 'id,name,north,south¶0,Pit,-1,-1¶1,Hall,2,0¶2,Den,-1,1' });
  expect(sketch(world)).toEqual(['0|Pit||', '1|Hall||NORTH 2,SOUTH 0', '2|Den||SOUTH 1']);
});

test('a line of text that is one letter off an exit stays text', async () => {
  const world = await load({ 'Rooms.txt': '1¶Hall¶Ease 2¶Nort 2¶So the signs say.¶NORTH 2¶2¶Den¶SOUTH 1' });
  expect([sketch(world)[0], world.warnings]).toEqual(['1|Hall|Ease 2\nNort 2\nSo the signs say.|NORTH 2', []]);
});

test('one heading may stand over four columns of exits', async () => {
  const world = await load({ 'Rooms.txt': 'id,N E S W,name¶1,2,0,0,0,Hall¶2,0,0,1,0,Den' }, { strict: true });
  expect(sketch(world)).toEqual(['1|Hall||NORTH 2', '2|Den||SOUTH 1']);
});

test.each(['```txt', 'sep=,'])('%s is not a place of an Oslo list', async (line) => {
  const world = await load({ ...OSLO, 'steder.txt': `${line}¶${OSLO['steder.txt']}` });
  expect(world).toEqual(await load(OSLO));
  expect(warningsOf(world)).toEqual(['steder.txt:1: this line is not a place; it is left out']);
});

test('an exit that a comma after it turns into text gets a warning', async () => {
  const world = await load({ 'Rooms.txt': '1¶Hall¶NORTH 2¶2¶Den¶Snug.¶CLIMB 1,' });
  expect(warningsOf(world)[0]).toContain('Rooms.txt:7: "CLIMB 1," is read as text');
});
