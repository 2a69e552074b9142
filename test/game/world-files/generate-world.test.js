import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDefinition } from '../../../lib/game/world/definition/check-definition.ts';
import { generateWorld, withExits } from '../../../lib/game/world-files/generate/generate-world.ts';
import { loadWorld } from '../../../lib/game/world-files/load-world.ts';

function countReachable(places, start) {
  const reached = new Set([start]);
  for (const id of reached) for (const { to } of places[id - 1].exits) reached.add(to);
  return reached.size;
}

test('every place reaches every other, by distinct verbs to distinct places', () => {
  const options = fc.record({
    places: fc.integer({ min: 1, max: 40 }),
    exits: fc.integer({ min: 1, max: 20 }),
    seed: fc.integer(),
  });
  const property = fc.property(options, (given) => {
    const { places } = checkDefinition(generateWorld({ ...given }));
    const count = Math.min(given.exits, given.places - 1);
    for (const { id, exits } of places) {
      expect(new Set(exits.map(({ verb }) => verb)).size).toBe(count);
      expect(new Set([id, ...exits.map(({ to }) => to)]).size).toBe(count + 1);
      expect(countReachable(places, id)).toBe(given.places);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a seed gives one world, whose chests do not depend on its exits', () => {
  const world = generateWorld({ places: 30, seed: 5 });
  expect(generateWorld({ places: 30, seed: 5 })).toEqual(world);
  expect(generateWorld({ places: 30, seed: 6 }).places).not.toEqual(world.places);
  expect(generateWorld({ places: 30, seed: 5, exits: 1 }).items).toEqual(world.items);
});

test('traders find something to do', () => {
  const { places, items, people } = generateWorld({ places: 1000 });
  expect(new Set(places.map(({ name }) => name)).size).toBe(1000);
  expect(new Set(places.map(({ kind }) => kind))).toEqual(new Set(['town', 'forest', 'mine']));
  expect(new Set(items.map(({ kind }) => kind))).toEqual(new Set([undefined, 'weapon', 'armor', 'iron', 'wood']));
  expect(items).toHaveLength(3000);
  expect(people).toHaveLength(50);
  expect(generateWorld({ places: 1 }).people).toHaveLength(1);
  expect(checkDefinition(generateWorld({ places: 12_000, items: 0 })).people).toHaveLength(500);
});

test.each([
  [{ places: 0 }, 'ERR_INVALID_OPTION'],
  [{ places: 5, exits: 0 }, 'ERR_INVALID_OPTION'],
  [{ places: 5, seed: 0.5 }, 'ERR_INVALID_OPTION'],
  [{ rooms: 5 }, 'ERR_INVALID_OPTION'],
  [{ places: 100_001 }, 'ERR_LIMIT'],
  [{ places: 5, items: 1_000_001 }, 'ERR_LIMIT'],
  [{ places: 10_000, exits: 10_000 }, 'ERR_LIMIT'],
])('refuses %j', (options, code) => {
  expect(() => generateWorld(options)).toThrow(expect.objectContaining({ code }));
});

test('one exit a place makes a ring that no puzzle shuts', async () => {
  const world = await loadWorld();
  const ring = checkDefinition(withExits(world, 1, 1));
  expect(ring.places.map(({ exits }) => exits)).toEqual(
    world.places.map((_, at, all) => [{ verb: 'NORTH', to: all[(at + 1) % all.length].id }]),
  );
  expect(ring.puzzles.filter(({ opens }) => opens)).toEqual([]);
  expect(await loadWorld(undefined, { exits: 1 })).toEqual(ring);
});
