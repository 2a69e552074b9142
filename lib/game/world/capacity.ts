import { InputError } from '../../errors.js';
import { figure } from '../../text/index.js';
import type { WorldDefinition } from './definition/definition.js';
import type { Capacity } from './memory/layout.js';
import { LIMITS } from './memory/limits.js';
import type { RuleBook } from './rules/rule-book.js';

/** How many more of each a world can come to hold than it starts with. */
export interface Room {
  readonly places?: number;
  readonly people?: number;
  readonly items?: number;
  /** The length of all their names together, if it is known to be more than the usual allowance. */
  readonly nameUnits?: number;
}

/** The allowance for the names of what is made later. Pages that are never written cost no memory. */
const UNITS_FOR_EACH_NAME = 64;
const UNITS_FOR_LONG_NAMES = 65_536;
/** The keys and punctuation of a puzzle's JSON. */
const UNITS_FOR_PUZZLE_KEYS = 128;

function withinLimit(what: 'places' | 'people' | 'items', count: number): number {
  if (count <= LIMITS[what]) return count;
  const [limit, asked] = [LIMITS[what], count].map(figure);
  throw new InputError('ERR_LIMIT', `a world holds at most ${limit} ${what}, and this one would need ${asked}`);
}

/** What a world needs for its definition, its players and `room`. Throws `ERR_LIMIT` past a limit. */
export function capacityFor(
  { places, items = [], people = [], puzzles = [] }: WorldDefinition,
  players: readonly string[],
  rules: RuleBook,
  room: Room,
): Capacity {
  const later = (room.places ?? 0) + (room.people ?? 0) + (room.items ?? 0);
  let texts = later;
  let textUnits = later * UNITS_FOR_EACH_NAME + UNITS_FOR_LONG_NAMES + (room.nameUnits ?? 0);
  let exits = 0;
  const count = (...each: (string | undefined)[]): void => {
    for (const text of each) {
      if (text === undefined) continue;
      texts++;
      textUnits += text.length;
    }
  };
  for (const place of places) {
    count(place.id, place.name, place.description);
    for (const { verb, key } of place.exits ?? []) count(verb, key);
    exits += place.exits?.length ?? 0;
  }
  for (const item of items) count(item.id, item.name, item.description, item.aliases && JSON.stringify(item.aliases));
  for (const person of people) count(person.name, person.description);
  for (const name of players) count(name);
  for (const puzzle of puzzles) count(puzzle.name, puzzle.opens, JSON.stringify(puzzle));
  return {
    places: withinLimit('places', places.length + (room.places ?? 0)),
    people: players.length + withinLimit('people', people.length + (room.people ?? 0)),
    items: withinLimit('items', items.length + (room.items ?? 0)),
    exits,
    puzzles: puzzles.length,
    tallies: rules.tallies,
    texts,
    textUnits: textUnits + puzzles.length * UNITS_FOR_PUZZLE_KEYS,
  };
}
