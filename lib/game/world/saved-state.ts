// All that play can change in a world, as plain data that refers to places, people and puzzles by id or name. It holds
// no address, so a saved game outlives any change to the layout of the memory.
import { describeValue } from '../../errors.js';
import { createItem } from './creation.js';
import type { Engine } from './engine.js';
import { movePerson } from './exits.js';
import { holdersOf } from './memory/holders.js';
import { DESTROYED, Header, ItemWord, itemAt, NONE, PersonWord, PuzzleWord } from './memory/layout.js';
import { append, destroyItem, moveItem } from './memory/lists.js';
import { mint, moneyOf } from './memory/money.js';
import { DONE, type Outcome, ThrownRefusal } from './memory/refusal.js';
import { puzzlesById } from './puzzles.js';
import { snapshot } from './snapshot.js';
import type { Item } from './views.js';

interface Holder {
  /** In order of arrival. */
  readonly items: readonly Item[];
}

interface SavedPerson extends Holder {
  readonly name: string;
  readonly place: string;
  readonly money: number;
  /** The counters of the rules, by name. */
  readonly counters: Readonly<Record<string, number>>;
}

export interface SavedState {
  readonly nextItemId: number;
  /** Only those whose chests hold something. */
  readonly places: readonly (Holder & { readonly id: string })[];
  readonly people: readonly SavedPerson[];
  readonly puzzles: readonly (Holder & { readonly id: string; readonly solved: boolean })[];
}

const counterAt = ({ rules }: Engine, person: number, name: string): number =>
  person + PersonWord.tallies + (rules.tallyOfCounter(name) as number);

/** Copies the state of a world in which no command is running. */
export function saveState(engine: Engine): SavedState {
  const { store, rules, directory } = engine;
  const { places, people, puzzles } = snapshot(engine);
  const countersOf = (person: number): SavedPerson['counters'] =>
    Object.fromEntries(rules.counters.map((name) => [name, store.read(counterAt(engine, person, name))]));
  return {
    nextItemId: store.read(Header.nextItemId),
    places: places.filter(({ items }) => items.length > 0).map(({ id, items }) => ({ id, items })),
    people: people.map(({ name, place, money, items }) => {
      return { name, place, money, counters: countersOf(directory.person(name)), items };
    }),
    puzzles: puzzles.map(({ id, solved, items }) => ({ id, solved, items })),
  };
}

/** The first thing that a state names and that this world or its rules lack, such as `the counter "luck"`. */
export function findLacking(engine: Engine, { places, people, puzzles }: SavedState): string | undefined {
  const { rules, directory } = engine;
  const knownPuzzles = puzzlesById(engine);
  const lacking = (noun: string, names: readonly string[], isKnown: (name: string) => boolean): string | undefined => {
    const name = names.find((each) => !isKnown(each));
    return name === undefined ? undefined : `the ${noun} ${describeValue(name)}`;
  };
  const rooms = [...places.map(({ id }) => id), ...people.map(({ place }) => place)];
  const names = people.map(({ name }) => name);
  const puzzleIds = puzzles.map(({ id }) => id);
  const counters = people.flatMap((person) => Object.keys(person.counters));
  const kinds = [...places, ...people, ...puzzles].flatMap(({ items }) => items.flatMap(({ kind }) => kind ?? []));
  return (
    lacking('room', rooms, (id) => directory.place(id) !== NONE) ??
    lacking('person', names, (name) => directory.person(name) !== NONE) ??
    lacking('puzzle', puzzleIds, (id) => knownPuzzles.has(id)) ??
    lacking('counter', counters, (name) => rules.counters.includes(name)) ??
    lacking('item kind', kinds, (kind) => rules.items.numberOf(kind) !== undefined)
  );
}

/**
 * Puts a world into a state in which `findLacking` finds nothing. It is one command under every lock, so a refusal
 * changes nothing. No other thread may be in a move, since exits read a puzzle's state without its lock.
 */
export function restoreState(engine: Engine, state: SavedState): Outcome {
  const { store, rules, directory } = engine;
  const { places, people } = holdersOf(store);
  const puzzles = puzzlesById(engine);
  return store.atomically(() => {
    for (const holder of [...places, ...people]) store.lockHolder(holder);
    // Unchanged words are left alone, as each write takes room in the undo record.
    const update = (address: number, value: number): void => {
      if (store.read(address) !== value) store.write(address, value);
    };
    for (const { name, place, money, counters } of state.people) {
      const person = directory.person(name);
      if (store.read(person + PersonWord.place) !== directory.place(place))
        movePerson(engine, person, directory.place(place));
      if (money !== moneyOf(store, person)) mint(store, person, person, money - moneyOf(store, person));
      const counts = new Map(Object.entries(counters));
      for (const counter of rules.counters) update(counterAt(engine, person, counter), counts.get(counter) ?? 0);
    }
    for (const { id, solved } of state.puzzles) update((puzzles.get(id) as number) + PuzzleWord.solved, Number(solved));
    restoreItems(engine, [
      ...state.places.map(({ id, items }) => ({ holder: directory.place(id), items })),
      ...state.people.map(({ name, items }) => ({ holder: directory.person(name), items })),
      ...state.puzzles.map(({ id, items }) => ({ holder: puzzles.get(id) as number, items })),
    ]);
    store.write(Header.nextItemId, state.nextItemId);
    return DONE;
  });
}

/** An item's fixed fields. Two games may each have made an item with one id, so the id alone is not enough. */
const identityOf = ({ id, name, kind = '' }: Item): string => JSON.stringify([id, name, kind]);

/**
 * Threads cache what a record's fixed fields say, so a record is never given to another item. One that the state
 * lacks is destroyed, and comes back if a later restore names it.
 */
function restoreItems(engine: Engine, lists: readonly (Holder & { readonly holder: number })[]): void {
  const { store, views } = engine;
  const records = Array.from({ length: store.read(Header.items) }, (_, index) => itemAt(store.layout, index));
  const unplaced = new Map(records.map((record) => [identityOf(views.newItem(record)), record]));
  for (const { holder, items } of lists) {
    for (const item of items) {
      const identity = identityOf(item);
      const record = unplaced.get(identity);
      unplaced.delete(identity);
      if (record === undefined) {
        makeAgain(engine, item, holder);
        continue;
      }
      const from = store.read(record + ItemWord.holder);
      if (from === DESTROYED) append(store, holder, record);
      else moveItem(store, record, from, holder);
      store.writeNumber(record + ItemWord.value, item.value);
    }
  }
  for (const record of unplaced.values()) {
    const holder = store.read(record + ItemWord.holder);
    if (holder !== DESTROYED) destroyItem(store, record, holder);
  }
}

/** Makes an item that was gathered or crafted in the saved game, with the id that it had. */
function makeAgain(engine: Engine, { id, name, value, kind }: Item, holder: number): void {
  if (kind === undefined || !/^[1-9]\d{0,9}$/.test(id))
    throw new ThrownRefusal(`this world has no item ${describeValue(name)}`);
  engine.store.lockRegistry();
  engine.store.write(Header.nextItemId, Number(id));
  createItem(engine, engine.rules.items.numberOf(kind) as number, name, value, holder);
}
