import { expect, test } from 'vitest';
import { InputError } from '../../../lib/errors.ts';
import { checkDefinition } from '../../../lib/game/world/definition/check-definition.ts';
import { itemFinder } from '../../../lib/game/world/definition/item-finder.ts';

const places = [{ id: '1', exits: [{ verb: 'OUT', to: 'EXIT' }] }];
const puzzle = { name: 'p', answers: ['a'], place: '1' };
const gem = { name: 'gem' };

test('returns a normal definition itself', () => {
  const world = { format: 1, places, items: [gem], puzzles: [{ ...puzzle, reward: 'GEM', opens: 'OUT' }] };
  expect(checkDefinition(world)).toBe(world);
});

test('normalises ids and verbs in copies, and keeps the other records', () => {
  const world = { places: [{ id: 2, exits: [{ verb: 'up', to: 1 }] }, places[0]], synonyms: { grab: 'take' } };
  const before = structuredClone(world);
  const checked = checkDefinition(world);
  expect(checked).toEqual({
    places: [{ id: '2', exits: [{ verb: 'UP', to: '1' }] }, places[0]],
    synonyms: { GRAB: 'TAKE' },
  });
  expect(checked.places[1]).toBe(places[0]);
  expect(world).toEqual(before);
});

test.each([
  [null, 'a world must be an object, not null'],
  [{}, 'places is missing'],
  [{ places: [] }, 'places must not be empty'],
  [{ format: 2, rooms: [] }, 'has format 2'],
  [{ places, rooms: [] }, 'rooms is an unknown key'],
  [{ places: [{ id: 1, exits: [{ verb: 'go up', to: 1 }] }] }, 'places[0].exits[0].verb must be one word'],
  [{ places: [{ id: 1 }, { id: '1' }] }, 'duplicate id "1": places[0] and places[1]'],
  [{ places: [{ id: 'EXIT' }] }, 'places[0].id "EXIT" is kept'],
  [{ places: [{ id: 1, exits: [{ verb: 'UP', to: 2 }] }] }, 'places[0].exits[0].to "2" is the id of no place'],
  [{ places, items: [{ name: ' ' }] }, 'items[0].name must be a string that is not blank'],
  [{ places, items: [{ ...gem, value: 1.5 }] }, 'items[0].value must be a whole number from 0'],
  [{ places, items: [{ ...gem, value: -1 }] }, 'not -1'],
  [{ places, items: [{ ...gem, id: 2 }, gem] }, 'duplicate id "2": items[0] and items[1]'],
  [{ places, items: [{ ...gem, place: 9 }] }, 'items[0].place "9" is the id of no place'],
  [{ places, items: [{ ...gem, owner: 'Smith' }] }, 'items[0].owner "Smith" is neither'],
  [{ places, items: [{ ...gem, place: 1, owner: 'PLAYER' }] }, 'both a place and an owner'],
  [{ places, people: Array(2).fill({ name: 'Smith', place: 1 }) }, 'duplicate name "Smith"'],
  [{ places, people: [{ name: 'PLAYER', place: 1 }] }, 'is kept for the adventurer'],
  [{ places, puzzles: [{ ...puzzle, answers: [] }] }, 'puzzles[0].answers must not be empty'],
  [{ places, puzzles: [{ ...puzzle, attempts: 0 }] }, 'puzzles[0].attempts must be'],
  [{ places, puzzles: [{ ...puzzle, opens: 'up' }] }, 'opens "UP" is no exit of its place'],
  [{ places, puzzles: [{ ...puzzle, reward: 'gem' }] }, 'reward "gem" names no item'],
  [{ places, items: [{ ...gem, place: 1 }], puzzles: [{ ...puzzle, reward: 1 }] }, 'must have no place or owner'],
  [{ places, items: [gem], puzzles: Array(2).fill({ ...puzzle, reward: 1 }) }, 'the reward of another puzzle'],
  [{ places, synonyms: { a: 'x', A: 'y' } }, 'synonyms["A"] is given twice'],
])('refuses %j', (world, message) => {
  expect(() => checkDefinition(world)).toThrow(InputError);
  expect(() => checkDefinition(world)).toThrow(
    expect.objectContaining({ code: 'ERR_INVALID_WORLD', message: expect.stringContaining(message) }),
  );
});

test.each([
  ['places', 100_001],
  ['items', 1_000_001],
  ['people', 10_001],
])('refuses too many %s before looking at any', (list, count) => {
  expect(() => checkDefinition({ places, [list]: Array(count) })).toThrow(
    expect.objectContaining({ code: 'ERR_LIMIT' }),
  );
});

test('finds an item by name, then alias, then id, and the first among equals', () => {
  const find = itemFinder({
    places,
    items: [{ id: 'key', name: 'a', aliases: ['Lamp'] }, { name: 'lamp', aliases: ['KEY'] }, { name: 'LAMP' }],
  });
  expect(['Lamp', 'key', '3', 'A', '1'].map((word) => find(word))).toEqual([1, 1, 2, 0, undefined]);
});

test.each(['01', '1.0', '1e0', ' 1', '0', '3'])('among ids that count up, %j is the id of no place', (to) => {
  const world = { places: [{ id: '1', exits: [{ verb: 'UP', to }] }, { id: '2' }] };
  expect(() => checkDefinition(world)).toThrow('is the id of no place');
});

test('ids that stop counting up are all still found, and still may not repeat', () => {
  const ids = ['1', '2', '7', '3', 'attic'];
  const places = ids.map((id) => ({ id, exits: ids.map((to) => ({ verb: 'UP', to })) }));
  expect(checkDefinition({ places }).places).toBe(places);
  expect(() => checkDefinition({ places: [...places, { id: '2' }] })).toThrow('places[1] and places[5]');
});
