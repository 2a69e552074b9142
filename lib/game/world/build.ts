// From a definition to shared memory.
import { InputError } from '../../errors.js';
import { createRandom } from '../../random.js';
import { capacityFor, type Room } from './capacity.js';
import { createItem, createPerson, createPlace } from './creation.js';
import {
  DEFAULT_ATTEMPTS,
  END_OF_GAME,
  FORCED,
  type ItemDefinition,
  PLAYER_OWNER,
  type WorldDefinition,
} from './definition/definition.js';
import { itemFinder } from './definition/item-finder.js';
import { invalidRecord } from './definition/origins.js';
import { connect, type Engine, type WorldMemory } from './engine.js';
import {
  ExitWord,
  Header,
  HolderWord,
  ItemWord,
  NONE,
  OUTSIDE,
  PersonWord,
  PlaceWord,
  PuzzleWord,
  placeAt,
  planLayout,
  puzzleAt,
  TextWord,
} from './memory/layout.js';
import { startList } from './memory/lists.js';
import { NoLocks } from './memory/locks.js';
import type { PuzzleDetails } from './puzzles.js';
import { DEFAULT_PERSON_KIND, DEFAULT_PLACE_KIND } from './rules/built-in-rules.js';
import type { Kinds, RuleBook } from './rules/rule-book.js';

export interface BuildOptions {
  readonly rules: RuleBook;
  /** Deals the items that have no place. */
  readonly seed: number;
  /** Travellers to add in the first place. They are the first people, in this order. */
  readonly players?: readonly string[];
  /** The player who gets the items whose owner is `PLAYER`. Without one, the first place does. */
  readonly adventurer?: string | undefined;
  /** Room for what is made later. */
  readonly room: Room;
  /** Gives a buffer of at least this many bytes, which may have been used before. */
  readonly allocate?: (bytes: number) => SharedArrayBuffer;
}

/** The stream of a game's seed that deals items. Players have the streams from 0 up. */
const DEALING_STREAM = -1;
/** An id of this form is kept as a number. Items made in play count on from the highest, well within 32 bits. */
const NUMERIC_ID = /^[1-9]\d{0,8}$/;

type ItemFinder = ReturnType<typeof itemFinder>;

function kindOf(kinds: Kinds<unknown>, sort: string, record: { readonly name?: string }, name: string): number {
  const kind = kinds.numberOf(name);
  if (kind !== undefined) return kind;
  const whose = record.name === undefined ? '' : `"${record.name}" has an `;
  throw invalidRecord(record, whose + kinds.describeUnknown(sort, name));
}

function addPlaces(engine: Engine, { places }: WorldDefinition): void {
  const { store, texts, rules } = engine;
  for (const record of places) {
    const kind = kindOf(rules.places, 'place', record, record.kind ?? DEFAULT_PLACE_KIND);
    const place = createPlace(engine, kind, record.id, record.name);
    store.overwrite(place + PlaceWord.description, texts.add(record.description));
    // A name finds its place too, until an id claims the same word.
    const name = store.read(place + HolderWord.name);
    if (store.read(name + TextWord.place) === NONE) store.overwrite(name + TextWord.place, place);
  }
}

function addExits({ store, texts, directory }: Engine, definition: WorldDefinition, findItem: ItemFinder): void {
  let exit = store.layout.exits;
  definition.places.forEach(({ exits = [] }, index) => {
    const place = placeAt(store.layout, index);
    const verbs = new Set(exits.map(({ verb }) => verb));
    const isPlain = verbs.size === exits.length && !verbs.has(FORCED) && exits.every(({ key }) => key === undefined);
    store.overwrite(place + PlaceWord.firstExit, exit);
    store.overwrite(place + PlaceWord.exitCount, exits.length);
    store.overwrite(place + PlaceWord.hasPlainExits, Number(isPlain));
    store.overwrite(place + PlaceWord.hasForcedExits, Number(verbs.has(FORCED)));
    for (const { verb, to, key } of exits) {
      const keyItem = key === undefined ? undefined : definition.items?.[findItem(key) ?? -1];
      store.overwrite(exit + ExitWord.verb, texts.intern(verb));
      store.overwrite(exit + ExitWord.to, to === END_OF_GAME ? OUTSIDE : directory.place(to));
      store.overwrite(exit + ExitWord.key, key === undefined ? NONE : texts.intern(key));
      store.overwrite(exit + ExitWord.keyName, key === undefined ? NONE : texts.intern(keyItem?.name ?? key));
      exit += ExitWord.size;
    }
  });
}

function addPeople(engine: Engine, { people = [] }: WorldDefinition, players: readonly string[]): void {
  const { store, texts, rules, directory } = engine;
  const traveller = kindOf(rules.people, 'person', {}, DEFAULT_PERSON_KIND);
  for (const name of players) createPerson(engine, traveller, name, directory.start);
  for (const record of people) {
    if (directory.person(record.name) !== NONE) {
      throw new InputError(
        'ERR_INVALID_OPTION',
        `a player can't be called "${record.name}": somebody in this world is`,
      );
    }
    const kind = kindOf(rules.people, 'person', record, record.kind ?? DEFAULT_PERSON_KIND);
    const person = createPerson(engine, kind, record.name, directory.place(record.place));
    store.overwrite(person + PersonWord.description, texts.add(record.description));
  }
}

/** Returns the puzzle that holds each reward, by the item's index. */
function addPuzzles(engine: Engine, { puzzles = [] }: WorldDefinition, findItem: ItemFinder): Map<number, number> {
  const { store, texts, directory } = engine;
  const rewards = new Map<number, number>();
  // Backwards, since each goes to the head of its place's chain.
  for (const [index, record] of [...puzzles.entries()].reverse()) {
    const puzzle = puzzleAt(store.layout, index);
    const { id = String(index + 1), description = '', answers, attempts = DEFAULT_ATTEMPTS, hint } = record;
    const details: PuzzleDetails = { id, description, answers, attempts, hint };
    store.clear(puzzle, PuzzleWord.size);
    startList(store, puzzle);
    store.overwrite(puzzle + HolderWord.name, texts.add(record.name));
    store.overwrite(puzzle + PuzzleWord.details, texts.add(JSON.stringify(details)));
    const reward = record.reward === undefined ? undefined : findItem(record.reward);
    if (reward !== undefined) rewards.set(reward, puzzle);
    if (record.place === undefined) continue;
    const place = directory.place(record.place);
    store.overwrite(puzzle + HolderWord.lock, store.read(place + HolderWord.lock));
    store.overwrite(puzzle + PuzzleWord.place, place);
    store.overwrite(puzzle + PuzzleWord.next, store.read(place + PlaceWord.firstPuzzle));
    store.overwrite(place + PlaceWord.firstPuzzle, puzzle);
    if (record.opens === undefined) continue;
    store.overwrite(puzzle + PuzzleWord.opens, texts.intern(record.opens));
    store.overwrite(place + PlaceWord.hasPlainExits, 0);
  }
  return rewards;
}

function addItems(
  engine: Engine,
  definition: WorldDefinition,
  rewards: Map<number, number>,
  options: BuildOptions,
): void {
  const { store, texts, rules, directory } = engine;
  const random = createRandom(options.seed, DEALING_STREAM);
  const holderOf = ({ place, owner }: ItemDefinition): number => {
    if (place !== undefined) return directory.place(place);
    if (owner === undefined) return placeAt(store.layout, random.int(definition.places.length));
    if (owner !== PLAYER_OWNER) return directory.person(owner);
    return options.adventurer === undefined ? directory.start : directory.person(options.adventurer);
  };
  let highestId = 0;
  definition.items?.forEach((record, index) => {
    const kind = record.kind === undefined ? 0 : kindOf(rules.items, 'item', record, record.kind);
    const value = record.value ?? rules.startingValue(kind);
    const item = createItem(engine, kind, record.name, value, rewards.get(index) ?? holderOf(record));
    const number = record.id === undefined ? index + 1 : NUMERIC_ID.test(record.id) ? Number(record.id) : 0;
    highestId = Math.max(highestId, number);
    store.overwrite(item + ItemWord.id, number > 0 ? -number : texts.add(record.id));
    store.overwrite(item + ItemWord.description, texts.add(record.description));
    if (record.aliases?.length) store.overwrite(item + ItemWord.aliases, texts.add(JSON.stringify(record.aliases)));
    store.commit();
  });
  store.overwrite(Header.nextItemId, highestId + 1);
}

/** Lays a checked definition out in shared memory. Throws `InputError` for an unknown kind or a passed limit. */
export function buildWorld(definition: WorldDefinition, options: BuildOptions): WorldMemory {
  const { rules, players = [], allocate = (bytes) => new SharedArrayBuffer(bytes) } = options;
  const layout = planLayout(capacityFor(definition, players, rules, options.room));
  const buffer = allocate(layout.end * Int32Array.BYTES_PER_ELEMENT);
  new Int32Array(buffer, 0, layout.places).fill(0);
  const memory = { buffer, layout, signature: rules.signature };

  const engine = connect(memory, new NoLocks(), rules);
  const findItem = itemFinder(definition);
  addPlaces(engine, definition);
  addExits(engine, definition, findItem);
  addPeople(engine, definition, players);
  addItems(engine, definition, addPuzzles(engine, definition, findItem), options);
  return memory;
}
