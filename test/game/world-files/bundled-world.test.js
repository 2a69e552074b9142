import { expect, test } from 'vitest';
import { loadWorld } from '../../../lib/game/world-files/load-world.ts';

const { places, items, puzzles, people, warnings } = await loadWorld();

/** Where one gets to from `start` by the exits that pass `canUse`. Ending the game leads back to the first place. */
function reachable(start, canUse = () => true) {
  const reached = new Set([start]);
  for (const id of reached) {
    for (const exit of places.find((place) => place.id === id).exits) {
      if (canUse(exit, id)) reached.add(exit.to === 'EXIT' ? places[0].id : exit.to);
    }
  }
  return reached;
}

test('it loads with no warning and shows every feature', () => {
  expect(warnings).toEqual([]);
  expect(places.length).toBeGreaterThanOrEqual(12);
  expect(items.filter(({ place, owner }) => place ?? owner).length).toBeGreaterThanOrEqual(25);
  expect(puzzles.filter(({ hint, reward, opens }) => hint && (reward ?? opens)).length).toBeGreaterThanOrEqual(4);
  expect(places.flatMap(({ exits }) => exits.map(({ verb }) => verb))).toEqual(
    expect.arrayContaining(['NORTH', 'SOUTH', 'EAST', 'WEST', 'UP', 'DOWN']),
  );
  expect([...places, ...items, ...people].map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['town', 'forest', 'mine', 'weapon', 'armor', 'shopkeeper', 'merchant']),
  );
});

test('a player with no key and no answers gets home from anywhere, and to most of the map', () => {
  const isOpen = ({ key, verb }, id) => !key && !puzzles.some(({ place, opens }) => place === id && opens === verb);
  for (const { id } of places) expect(reachable(id, isOpen)).toContain('1');
  expect(reachable('1', isOpen).size).toBeGreaterThan(places.length * 0.75);
  expect(reachable('1').size).toBe(places.length);
});
