// Checks that the records of a well-shaped definition name one another rightly.
import { describeValue, type InputError } from '../../../errors.js';
import { END_OF_GAME, type ItemDefinition, PLAYER_OWNER, type WorldDefinition } from './definition.js';
import { IdIndex } from './id-index.js';
import { itemFinder } from './item-finder.js';
import { invalidRecord } from './origins.js';

function badField<T extends object>(path: string, record: T, field: keyof T & string, cause: string): InputError {
  return invalidRecord(record, `${path}.${field} ${describeValue(record[field])} ${cause}`);
}

/** Maps each record's `field`, by default its position, to its index, and refuses duplicates. */
function indexBy<Field extends string>(
  name: string,
  records: readonly { readonly [Key in Field]?: string | undefined }[],
  field: Field,
): IdIndex {
  const indexes = new IdIndex();
  records.forEach((record, index) => {
    const key = record[field] ?? String(index + 1);
    const first = indexes.add(key);
    if (first !== undefined) {
      throw invalidRecord(
        record,
        `duplicate ${field} ${describeValue(key)}: ${name}[${first}] and ${name}[${index}] both have it`,
      );
    }
  });
  return indexes;
}

export function checkReferences(definition: WorldDefinition): void {
  const { places, items = [], puzzles = [], people = [] } = definition;
  const placeIndexes = indexBy('places', places, 'id');
  const personIndexes = indexBy('people', people, 'name');
  indexBy('items', items, 'id');
  indexBy('puzzles', puzzles, 'id');

  places.forEach((place, index) => {
    if (place.id === END_OF_GAME) throw badField(`places[${index}]`, place, 'id', 'is kept for the end of a game');
    place.exits?.forEach(({ to }, at) => {
      if (placeIndexes.has(to) || to === END_OF_GAME) return;
      throw invalidRecord(place, `places[${index}].exits[${at}].to ${describeValue(to)} is the id of no place`);
    });
  });
  for (const [name, records] of Object.entries({ items, puzzles, people })) {
    records.forEach((record: { place?: string }, index) => {
      if (record.place === undefined || placeIndexes.has(record.place)) return;
      throw badField(`${name}[${index}]`, record, 'place', 'is the id of no place');
    });
  }
  people.forEach((person, index) => {
    if (person.name === PLAYER_OWNER) throw badField(`people[${index}]`, person, 'name', 'is kept for the adventurer');
  });
  items.forEach((item, index) => {
    if (item.owner === undefined) return;
    if (item.place !== undefined) throw invalidRecord(item, `items[${index}] has both a place and an owner: give one`);
    if (item.owner === PLAYER_OWNER || personIndexes.has(item.owner)) return;
    throw badField(`items[${index}]`, item, 'owner', `is neither a person nor ${PLAYER_OWNER}`);
  });
  checkPuzzles(definition, placeIndexes);
}

function checkPuzzles(definition: WorldDefinition, placeIndexes: IdIndex): void {
  const findItem = itemFinder(definition);
  const rewards = new Set<ItemDefinition>();
  definition.puzzles?.forEach((puzzle, index) => {
    const path = `puzzles[${index}]`;
    if (puzzle.opens !== undefined && puzzle.place !== undefined) {
      const exits = definition.places[placeIndexes.get(puzzle.place) as number]?.exits;
      if (!exits?.some(({ verb }) => verb === puzzle.opens))
        throw badField(path, puzzle, 'opens', 'is no exit of its place');
    }
    if (puzzle.reward === undefined) return;
    const reward = definition.items?.[findItem(puzzle.reward) ?? -1];
    if (reward === undefined) throw badField(path, puzzle, 'reward', 'names no item');
    if (rewards.has(reward)) throw badField(path, puzzle, 'reward', 'is already the reward of another puzzle');
    if (reward.place !== undefined || reward.owner !== undefined) {
      throw badField(path, puzzle, 'reward', 'is held by the puzzle, so it must have no place or owner');
    }
    rewards.add(reward);
  });
}
