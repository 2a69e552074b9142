import { END_OF_GAME, type ExitDefinition } from './definition/definition.js';
import type { Engine } from './engine.js';
import { exitsOf } from './exits.js';
import { holdersOf } from './memory/holders.js';
import { ExitWord, HolderWord, ItemWord, NONE, OUTSIDE, PersonWord, PlaceWord, PuzzleWord } from './memory/layout.js';
import { itemsOf } from './memory/lists.js';
import { moneyOf } from './memory/money.js';
import { detailsOf } from './puzzles.js';
import type { Item, Place } from './views.js';

/** A whole world at one moment, as plain data. */
export interface WorldSnapshot {
  readonly places: readonly PlaceSnapshot[];
  readonly people: readonly PersonSnapshot[];
  readonly puzzles: readonly PuzzleSnapshot[];
}

/** A place and its chest. */
export interface PlaceSnapshot extends Place {
  readonly exits: readonly ExitDefinition[];
  readonly items: readonly Item[];
}

/** A person and their inventory. */
export interface PersonSnapshot {
  readonly name: string;
  readonly kind: string;
  /** The id of the place where they are. */
  readonly place: string;
  readonly money: number;
  readonly items: readonly Item[];
}

/** A puzzle. Its answers are left out. */
export interface PuzzleSnapshot {
  readonly id: string;
  readonly name: string;
  /** The id of its place, if it has one. */
  readonly place?: string;
  readonly solved: boolean;
  /** The reward that it still holds. */
  readonly items: readonly Item[];
}

function copyItems({ store, texts, rules, views }: Engine, holder: number): Item[] {
  return itemsOf(store, holder).map((item) => {
    const id = views.itemId(item);
    const name = texts.field(item + ItemWord.name);
    const value = store.readNumber(item + ItemWord.value);
    const kind = rules.items.nameOf(store.read(item + ItemWord.kind));
    return kind === undefined ? { id, name, value } : { id, name, value, kind };
  });
}

function copyExit({ store, texts }: Engine, exit: number): ExitDefinition {
  const destination = store.read(exit + ExitWord.to);
  const verb = texts.field(exit + ExitWord.verb);
  const to = destination === OUTSIDE ? END_OF_GAME : texts.field(destination + PlaceWord.id);
  return store.read(exit + ExitWord.key) === NONE ? { verb, to } : { verb, to, key: texts.field(exit + ExitWord.key) };
}

/** Copies a world in which no command is running. */
export function snapshot(engine: Engine): WorldSnapshot {
  const { store, texts, rules } = engine;
  const { places, people, puzzles } = holdersOf(store);
  return {
    places: places.map((place) => ({
      id: texts.field(place + PlaceWord.id),
      name: texts.field(place + HolderWord.name),
      description: texts.field(place + PlaceWord.description),
      kind: rules.places.nameOf(store.read(place + PlaceWord.kind)) ?? '',
      exits: exitsOf(store, place).map((exit) => copyExit(engine, exit)),
      items: copyItems(engine, place),
    })),
    people: people.map((person) => ({
      name: texts.field(person + HolderWord.name),
      kind: rules.people.nameOf(store.read(person + PersonWord.kind)) ?? '',
      place: texts.field(store.read(person + PersonWord.place) + PlaceWord.id),
      money: moneyOf(store, person),
      items: copyItems(engine, person),
    })),
    puzzles: puzzles.map((puzzle) => {
      const place = store.read(puzzle + PuzzleWord.place);
      return {
        id: detailsOf(engine, puzzle).id,
        name: texts.field(puzzle + HolderWord.name),
        ...(place !== NONE && { place: texts.field(place + PlaceWord.id) }),
        solved: store.read(puzzle + PuzzleWord.solved) === 1,
        items: copyItems(engine, puzzle),
      };
    }),
  };
}
