import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDefinition } from '../../../lib/game/world/definition/check-definition.ts';
import { generateWorld } from '../../../lib/game/world-files/generate/generate-world.ts';
import { loadWorld } from '../../../lib/game/world-files/load-world.ts';
import { writeWorld } from '../../../lib/game/world-files/write/write-world.ts';
import { folder } from './folders.js';

async function reload(world) {
  const path = folder();
  await writeWorld(world, path);
  return loadWorld(path);
}

test('the bundled world and a generated one come back the same', async () => {
  for (const world of [await loadWorld(), generateWorld({ places: 50 })])
    expect(await reload(world)).toStrictEqual(world);
});

test('ordinary text is written as it is', async () => {
  const place = {
    id: 1,
    name: 'Hall',
    description: 'Big, "old".\n\n----',
    exits: [{ verb: 'up', to: 1, key: 'a key' }],
  };
  const paths = await writeWorld({ places: [place] }, join(folder(), 'new', 'deeper'));
  expect(paths.map((path) => basename(path))).toEqual(['RoomMap2.txt', 'Items.txt', 'Puzzles.txt']);
  expect(readFileSync(paths[0], 'utf8')).toContain('\n1\nHall\nBig, "old".\n\\""\n\\"----"\n----\nUP 1/a key\n----\n');
});

test('writing the same world again changes nothing', async () => {
  const [path, world] = [folder({ 'notes.txt': 'mine' }), generateWorld({ places: 3 })];
  expect(await writeWorld(world, path)).toEqual(await writeWorld(world, path));
  expect(await loadWorld(path)).toEqual(world);
});

test.each(['RoomMap2.txt', 'rooms.txt', 'People.txt', 'Objects.txt', 'world.json'])(
  'a folder with %s is left alone',
  async (name) => {
    const path = folder({ [name]: 'mine' });
    await expect(writeWorld({ places: [{ id: 1 }] }, path)).rejects.toMatchObject({ code: 'ERR_WORLD_EXISTS' });
    expect(readdirSync(path)).toEqual([name]);
    expect(readFileSync(join(path, name), 'utf8')).toBe('mine');
  },
);

test('a write that fails half way leaves nothing', async () => {
  const path = folder();
  await writeWorld({ places: [{ id: 1 }] }, join(path, 'Puzzles.txt'));
  await expect(writeWorld({ places: [{ id: 1 }] }, path)).rejects.toMatchObject({ code: 'ERR_FILE_ACCESS' });
  expect(readdirSync(path)).toEqual(['Puzzles.txt']);
});

const TRICKY = [
  ...[
    '',
    ' ',
    '\n',
    '\r',
    '\t',
    '\0',
    '\x1a',
    '\ufeff',
    '\u2028',
    '\ud800',
    '-',
    '----',
    '#',
    '\\',
    '\\"a"',
    '"',
    '/',
    ':',
    '=',
    ',',
  ],
  ...[
    '0',
    '1',
    '2',
    '007',
    '7.0',
    '-1',
    'true',
    'none',
    'exit',
    'EXIT',
    'player',
    'PLAYER',
    'N',
    'kind',
    'FORCED',
    '*',
    'a',
    'A',
    'ß',
  ],
  ...['NORTH 2', 'UP 1/key', 'room: 1', 'kind: x', '1,2,3,4', '1~a~N 1', 'id,name'],
];
const text = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.array(fc.constantFrom(...TRICKY), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')),
  },
  { weight: 3, arbitrary: fc.constantFrom(...TRICKY) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 5 }) },
);
const description = fc.array(text, { maxLength: 3 }).map((lines) => lines.join('\n'));
const filled = text.filter((each) => each.trim() !== '');
const word = text.filter((each) => /^\S+$/.test(each)).map((each) => each.toUpperCase());
const some = (arbitrary, minLength = 0) => fc.array(arbitrary, { minLength, maxLength: 3 });
const recordOf = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
const distinct = (arbitrary, field, minLength = 0) =>
  fc.uniqueArray(arbitrary, { selector: (each) => each[field], minLength, maxLength: 3 });

const anyWorld = fc
  .uniqueArray(
    filled.filter((id) => id !== 'EXIT'),
    { minLength: 1, maxLength: 4 },
  )
  .chain((ids) => {
    const place = fc.constantFrom(...ids);
    const exit = recordOf({ verb: word, to: fc.constantFrom(...ids, 'EXIT') }, { key: filled });
    const person = recordOf({ name: filled.filter((name) => name !== 'PLAYER'), place }, { description, kind: filled });
    return fc.record({
      places: fc.tuple(
        ...ids.map((id) =>
          recordOf({ id: fc.constant(id), exits: some(exit) }, { name: text, description, kind: filled }),
        ),
      ),
      items: distinct(
        recordOf(
          { id: filled, name: filled },
          { description, value: fc.nat(), kind: filled, aliases: some(filled, 1), place },
        ),
        'id',
      ),
      puzzles: distinct(
        recordOf(
          { id: filled, name: filled, answers: some(filled, 1) },
          { description, place, attempts: fc.integer({ min: 1, max: 9 }), hint: text },
        ),
        'id',
      ),
      people: distinct(person, 'name'),
      synonyms: fc.dictionary(
        word,
        filled.map((each) => each.toUpperCase()),
        { maxKeys: 3 },
      ),
    });
  })
  .map(link);

/** Adds the references between records that a definition allows. */
function link(world) {
  const { places, items, puzzles, people } = structuredClone(world);
  const [first, second] = items.filter(({ place }) => place === undefined);
  if (second) second.owner = people[0]?.name ?? 'PLAYER';
  if (first && first === items[0] && puzzles[0]) puzzles[0].reward = first.name;
  for (const puzzle of puzzles) {
    const exit = places.find(({ id }) => id === puzzle.place)?.exits[0];
    if (exit) puzzle.opens = exit.verb;
  }
  return { ...world, items, puzzles };
}

test('any valid definition comes back equal', async () => {
  const property = fc.asyncProperty(anyWorld, async (world) => {
    expect(await reload(world)).toEqual(checkDefinition(world));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
