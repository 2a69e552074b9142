// What players see of the world: small plain objects, cached so that a move need not decode or allocate.
import { END_OF_GAME } from './definition.js';
import { ExitWord, HolderWord, ItemWord, type Layout, NONE, OUTSIDE, PlaceWord } from './layout.js';
import { countOf, itemsOf } from './lists.js';
import type { RuleBook } from './rule-book.js';
import type { Store } from './store.js';
import type { Texts } from './texts.js';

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
const EXIT_SHIFT = Math.log2(ExitWord.size) | 0;

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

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
    return isObject(view) && #views in view && view.#views === views ? view.#address : NONE;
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
    return isObject(view) && #views in view && view.#views === views ? view.#address : NONE;
  }

  static plainDestination(view: unknown, views: Views, place: number): number {
    return isObject(view) && #views in view && view.#plainFrom === place && view.#views === views
      ? view.#destination
      : NONE;
  }
}

/** Filled, so that the array never changes its kind, which would throw away the code compiled in the last game. */
export function emptySlots<View>(count: number): (View | undefined)[] {
  return new Array<View | undefined>(count).fill(undefined);
}

/** One thread's views. */
export class Views {
  private readonly store: Store;
  private readonly layout: Layout;
  private readonly texts: Texts;
  private readonly rules: RuleBook;
  private readonly keptItems: (Item | undefined)[];
  private readonly keptPlaces: (Place | undefined)[];
  private readonly keptExits: (Exit | undefined)[];

  constructor(store: Store, texts: Texts, rules: RuleBook) {
    this.store = store;
    this.layout = store.layout;
    this.texts = texts;
    this.rules = rules;
    const { items, places, exits } = store.layout.capacity;
    this.keptItems = emptySlots(Math.min(items, KEPT_ITEMS));
    this.keptPlaces = emptySlots(Math.min(places, KEPT_PLACES));
    this.keptExits = emptySlots(Math.min(exits, KEPT_EXITS));
  }

  /** The record behind one of our views of an exit, and `NONE` for anything else. */
  exitAddress(view: unknown): number {
    return ExitView.addressOf(view, this);
  }

  /** Where a view of an exit leads from a place, if no key, puzzle or forced exit is involved; else `NONE`. */
  plainDestination(view: unknown, place: number): number {
    return ExitView.plainDestination(view, this, place);
  }

  itemId(item: number): string {
    const id = this.store.read(item + ItemWord.id);
    return id < 0 ? `${-id}` : this.texts.read(id);
  }

  /** An item whose holder's lock is held. */
  item(item: number): Item {
    const index = (item - this.layout.items) >> ITEM_SHIFT;
    if (index >= this.keptItems.length) return this.newItem(item);
    let view = this.keptItems[index];
    if (view === undefined || view.value !== this.store.readNumber(item + ItemWord.value)) {
      view = this.newItem(item);
      this.keptItems[index] = view;
    }
    return view;
  }

  /** A view that isn't kept, as one of an item still being made mustn't be: it may be undone, and its record reused. */
  newItem(item: number): Item {
    const store = this.store;
    const name = this.texts.field(item + ItemWord.name);
    const kind = this.rules.items.nameOf(store.read(item + ItemWord.kind));
    return new ItemView(this, item, this.itemId(item), name, store.readNumber(item + ItemWord.value), kind);
  }

  /** The items of a holder whose lock is held, in a new array. */
  items(holder: number): Item[] {
    // As `itemsOf(...).map(...)`, in one pass and one array: a robot does this on most moves.
    const store = this.store;
    const count = countOf(store, holder);
    const items = new Array<Item>(count);
    let item = store.read(holder + HolderWord.head);
    for (let index = 0; index < count; index++) {
      if (item === NONE) return items.slice(0, index);
      items[index] = this.item(item);
      item = store.read(item + ItemWord.next);
    }
    return items;
  }

  /** Which of a locked holder's items is meant by a view, or by a copy of one. `NONE` if it has no such item. */
  locate(item: Item, holder: number): number {
    const address = ItemView.addressOf(item, this);
    if (address === NONE) return itemsOf(this.store, holder).find((each) => this.itemId(each) === item?.id) ?? NONE;
    return this.store.read(address + ItemWord.holder) === holder ? address : NONE;
  }

  place(place: number): Place {
    const index = ((place - this.layout.places) / PlaceWord.size) | 0;
    if (index >= this.keptPlaces.length) return this.newPlace(place);
    this.keptPlaces[index] ??= Object.freeze(this.newPlace(place));
    return this.keptPlaces[index];
  }

  /** All of a place's exits, usable or not, in the order of their records, in a new array. */
  exits(place: number): Exit[] {
    const kept = this.keptExits;
    const count = this.store.read(place + PlaceWord.exitCount);
    const first = (this.store.read(place + PlaceWord.firstExit) - this.layout.exits) >> EXIT_SHIFT;
    const exits = new Array<Exit>(count);
    for (let index = first; index < first + count; index++) {
      exits[index - first] = (index < kept.length ? kept[index] : undefined) ?? this.newExit(place, index);
    }
    return exits;
  }

  private newPlace(place: number): Place {
    return {
      id: this.texts.field(place + PlaceWord.id),
      name: this.texts.field(place + HolderWord.name),
      description: this.texts.field(place + PlaceWord.description),
      kind: this.rules.places.nameOf(this.store.read(place + PlaceWord.kind)) ?? '',
    };
  }

  private newExit(place: number, index: number): Exit {
    const { store, texts } = this;
    const exit = this.layout.exits + index * ExitWord.size;
    const destination = store.read(exit + ExitWord.to);
    const isPlain =
      destination !== OUTSIDE &&
      store.read(place + PlaceWord.hasPlainExits) === 1 &&
      store.read(destination + PlaceWord.hasForcedExits) === 0;
    const to = destination === OUTSIDE ? END_OF_GAME : texts.field(destination + PlaceWord.id);
    const view = new ExitView(this, exit, isPlain ? place : NONE, destination, texts.field(exit + ExitWord.verb), to);
    if (index < this.keptExits.length) this.keptExits[index] = view;
    return view;
  }
}
