// What players see of the world: small plain objects, cached so that a move need not decode or allocate.
import { END_OF_GAME } from './definition/definition.js';
import { ExitWord, HolderWord, ItemWord, isItem, type Layout, NONE, OUTSIDE, PlaceWord } from './memory/layout.js';
import { countOf, itemsOf } from './memory/lists.js';
import type { Store } from './memory/store.js';
import type { Texts } from './memory/texts.js';
import type { RuleBook } from './rules/rule-book.js';

/** An item, as it was when it was looked at. */
export interface Item {
  readonly id: string;
  readonly name: string;
  readonly value: number;
  /** Its kind in the rules, such as `weapon`. Plain treasure has none. */
  readonly kind?: string;
}

/** A place. */
export interface Place {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly kind: string;
}

/** A way out of a place. */
export interface Exit {
  readonly verb: string;
  /** The id of the place that it leads to, or `EXIT`. */
  readonly to: string;
}

/**
 * A thread keeps the views of only so many records, the first ones, so that memory grows with world + threads. Others
 * are made each time: that is cheaper than evicting, which would leave garbage in the old generation.
 */
const KEPT_ITEMS = 8192;
const KEPT_PLACES = 16_384;
const KEPT_EXITS = 32_768;

const ITEM_SHIFT = Math.log2(ItemWord.size) | 0;
export const PLACE_SHIFT = Math.log2(PlaceWord.size) | 0;

// A view knows its record, where users can't see or forge it. The two classes share no base, which would keep the
// compiler from inlining their constructors.

class ItemView implements Item {
  readonly #views: Views;
  readonly #address: number;
  readonly id: string;
  readonly name: string;
  readonly value: number;
  readonly kind: string | undefined;

  constructor(views: Views, address: number, id: string, name: string, value: number, kind: string | undefined) {
    this.#views = views;
    this.#address = address;
    this.id = id;
    this.name = name;
    // A number read from a Float64Array would be kept in a box of its own: one more cache miss at each look.
    this.value = (value | 0) === value ? value | 0 : value;
    this.kind = kind;
  }

  static addressOf(view: unknown, views: Views): number {
    return typeof view === 'object' && view !== null && #views in view && view.#views === views ? view.#address : NONE;
  }
}

class ExitView implements Exit {
  readonly #views: Views;
  readonly #address: number;
  /** Its place, if all that going through it does is to put a person in `#destination`; else `NONE`. */
  readonly #plainFrom: number;
  readonly #destination: number;
  readonly verb: string;
  readonly to: string;

  constructor(views: Views, address: number, plainFrom: number, destination: number, verb: string, to: string) {
    this.#views = views;
    this.#address = address;
    this.#plainFrom = plainFrom;
    this.#destination = destination;
    this.verb = verb;
    this.to = to;
  }

  static addressOf(view: unknown, views: Views): number {
    return typeof view === 'object' && view !== null && #views in view && view.#views === views ? view.#address : NONE;
  }

  static plainDestination(view: unknown, views: Views, place: number): number {
    return typeof view === 'object' &&
      view !== null &&
      #views in view &&
      view.#plainFrom === place &&
      view.#views === views
      ? view.#destination
      : NONE;
  }
}

/** Where a view of an exit leads from a place, if no key, puzzle or forced exit is involved; else `NONE`. */
export const { plainDestination } = ExitView;

/** Filled, so that the array never changes its kind, which would throw away the code compiled in the last game. */
export function emptySlots<View>(count: number): (View | undefined)[] {
  return new Array<View | undefined>(count).fill(undefined);
}

/** The first `count` views in a new array. Compiled, this is much quicker than `slice` for so few. */
export function copyOf<View>(views: readonly (View | undefined)[], count: number): View[] {
  const copy = new Array<View>(count);
  for (let index = 0; index < count; index++) copy[index] = views[index] as View;
  return copy;
}

/** One thread's views. */
export class Views {
  /** By place: the kept exits of those places where anybody can use every exit. */
  readonly plainExits: (readonly Exit[] | undefined)[];
  private readonly store: Store;
  private readonly layout: Layout;
  private readonly numbers: Float64Array;
  private readonly texts: Texts;
  private readonly rules: RuleBook;
  private readonly keptItems: (Item | undefined)[];
  private readonly keptPlaces: (Place | undefined)[];
  /** By place. */
  private readonly keptExits: (readonly Exit[] | undefined)[];

  constructor(store: Store, texts: Texts, rules: RuleBook) {
    this.store = store;
    this.layout = store.layout;
    this.numbers = store.numbers;
    this.texts = texts;
    this.rules = rules;
    const { items, places } = store.layout.capacity;
    this.keptItems = emptySlots(Math.min(items, KEPT_ITEMS));
    this.keptPlaces = emptySlots(Math.min(places, KEPT_PLACES));
    this.keptExits = emptySlots(Math.min(places, KEPT_PLACES));
    this.plainExits = emptySlots(Math.min(places, KEPT_PLACES));
  }

  /** The record behind one of our views of an exit, and `NONE` for anything else. */
  exitAddress(view: unknown): number {
    return ExitView.addressOf(view, this);
  }

  itemId(item: number): string {
    const id = this.store.words[item + ItemWord.id] as number;
    return id < 0 ? `${-id}` : this.texts.read(id);
  }

  /** An item whose holder's lock is held. */
  item(item: number): Item {
    const { keptItems } = this;
    const index = (item - this.layout.items) >> ITEM_SHIFT;
    const kept = index < keptItems.length ? keptItems[index] : undefined;
    return kept !== undefined && kept.value === this.numbers[(item + ItemWord.value) >> 1]
      ? kept
      : this.keepItem(item, index);
  }

  /** A view that isn't kept, as one of an item still being made mustn't be: it may be undone, and its record reused. */
  newItem(item: number): Item {
    const { words, numbers } = this.store;
    const name = this.texts.read(words[item + ItemWord.name] as number);
    const kind = this.rules.items.nameOf(words[item + ItemWord.kind] as number);
    return new ItemView(this, item, this.itemId(item), name, numbers[(item + ItemWord.value) >> 1] as number, kind);
  }

  /** The items of a holder whose lock is held, in a new array. */
  items(holder: number): Item[] {
    // As `itemsOf(...).map(...)`, in one pass and one array: a robot does this on most moves.
    const store = this.store;
    const count = countOf(store, holder);
    const items = new Array<Item>(count);
    let item = store.read(holder + HolderWord.head);
    for (let index = 0; index < count; index++) {
      if (!isItem(this.layout, item)) return items.slice(0, index);
      items[index] = this.item(item);
      item = store.read(item + ItemWord.next);
    }
    return items;
  }

  /** Which of a locked holder's items is meant by a view, or by a copy of one. `NONE` if it has no such item. */
  locate(item: Item, holder: number): number {
    const address = ItemView.addressOf(item, this);
    if (address === NONE) return itemsOf(this.store, holder).find((each) => this.itemId(each) === item?.id) ?? NONE;
    return this.store.words[address + ItemWord.holder] === holder ? address : NONE;
  }

  place(place: number): Place {
    const index = (place - this.layout.places) >> PLACE_SHIFT;
    if (index >= this.keptPlaces.length) return this.newPlace(place);
    this.keptPlaces[index] ??= Object.freeze(this.newPlace(place));
    return this.keptPlaces[index];
  }

  /** All of a place's exits, usable or not, in the order of their records, in a new array. */
  exits(place: number): Exit[] {
    const index = (place - this.layout.places) >> PLACE_SHIFT;
    const kept = this.keptExits[index];
    return kept === undefined ? this.newExits(place, index) : copyOf(kept, kept.length);
  }

  private keepItem(item: number, index: number): Item {
    const view = this.newItem(item);
    if (index < this.keptItems.length) this.keptItems[index] = view;
    return view;
  }

  private newPlace(place: number): Place {
    return {
      id: this.texts.field(place + PlaceWord.id),
      name: this.texts.field(place + HolderWord.name),
      description: this.texts.field(place + PlaceWord.description),
      kind: this.rules.places.nameOf(this.store.read(place + PlaceWord.kind)) ?? '',
    };
  }

  private newExits(place: number, index: number): Exit[] {
    const { words } = this.store;
    const first = words[place + PlaceWord.firstExit] as number;
    const exits = new Array<Exit>(words[place + PlaceWord.exitCount] as number);
    const plainFrom = words[place + PlaceWord.hasPlainExits] === 1 ? place : NONE;
    for (let at = 0; at < exits.length; at++) exits[at] = this.newExit(first + at * ExitWord.size, plainFrom);
    const exitsSoFar = (first - this.layout.exits) / ExitWord.size + exits.length;
    if (index >= this.keptExits.length || exitsSoFar > KEPT_EXITS) return exits;
    this.keptExits[index] = exits;
    if (plainFrom !== NONE) this.plainExits[index] = exits;
    return copyOf(exits, exits.length);
  }

  private newExit(exit: number, plainFrom: number): Exit {
    const { texts } = this;
    const { words } = this.store;
    const destination = words[exit + ExitWord.to] as number;
    const verb = texts.read(words[exit + ExitWord.verb] as number);
    if (destination === OUTSIDE) return new ExitView(this, exit, NONE, destination, verb, END_OF_GAME);
    const from = words[destination + PlaceWord.hasForcedExits] === 0 ? plainFrom : NONE;
    return new ExitView(this, exit, from, destination, verb, texts.read(words[destination + PlaceWord.id] as number));
  }
}
