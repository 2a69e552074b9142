// What players see of the world: small plain objects, cached so that a move need not decode or allocate.
import { END_OF_GAME } from './definition.js';
import { ExitWord, HolderWord, ItemWord, NONE, OUTSIDE, PlaceWord } from './layout.js';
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

/** The most views of one sort that a thread keeps, so that memory grows with world + threads. A power of two. */
const CACHE_SIZE = 16_384;

/** A view knows its record, where users can't see or forge it. */
class View {
  readonly #views: Views;
  readonly #address: number;

  constructor(views: Views, address: number) {
    this.#views = views;
    this.#address = address;
  }

  static addressOf(view: object, views: Views): number {
    return #address in view && view.#views === views ? view.#address : NONE;
  }
}

class ItemView extends View implements Item {
  id = '';
  name = '';
  value = 0;
  kind: string | undefined;
}

class ExitView extends View implements Exit {
  verb = '';
  to = '';
}

/** Keeps the last value made for each slot. Consecutive records have different slots. */
class RecordCache<Value> {
  readonly #addresses: Int32Array;
  readonly #values: (Value | undefined)[];
  readonly #mask: number;

  constructor(records: number) {
    const size = Math.min(CACHE_SIZE, 2 ** Math.ceil(Math.log2(records + 1)));
    this.#addresses = new Int32Array(size);
    this.#values = new Array<Value | undefined>(size).fill(undefined);
    this.#mask = size - 1;
  }

  get(address: number): Value | undefined {
    const slot = this.#slotOf(address);
    return this.#addresses[slot] === address ? this.#values[slot] : undefined;
  }

  set(address: number, value: Value): Value {
    const slot = this.#slotOf(address);
    this.#addresses[slot] = address;
    this.#values[slot] = value;
    return value;
  }

  /** Places and items are both 16 words long. */
  #slotOf(address: number): number {
    return (address >> 4) & this.#mask;
  }
}

/** One thread's views. */
export class Views {
  readonly #store: Store;
  readonly #texts: Texts;
  readonly #rules: RuleBook;
  readonly #items: RecordCache<Item>;
  readonly #places: RecordCache<Place>;
  readonly #exits: RecordCache<readonly Exit[]>;

  constructor(store: Store, texts: Texts, rules: RuleBook) {
    this.#store = store;
    this.#texts = texts;
    this.#rules = rules;
    const { items, places } = store.layout.capacity;
    this.#items = new RecordCache(items);
    this.#places = new RecordCache(places);
    this.#exits = new RecordCache(places);
  }

  /** The record behind a view of ours, and `NONE` for anything else. */
  addressOf(view: unknown): number {
    return typeof view === 'object' && view !== null ? View.addressOf(view, this) : NONE;
  }

  itemId(item: number): string {
    const id = this.#store.read(item + ItemWord.id);
    return id < 0 ? String(-id) : this.#texts.read(id);
  }

  /** An item whose holder's lock is held. */
  item(item: number): Item {
    const value = this.#store.readNumber(item + ItemWord.value);
    const cached = this.#items.get(item);
    return cached !== undefined && cached.value === value ? cached : this.#items.set(item, this.newItem(item));
  }

  /** A view that isn't cached, as one of an item still being made mustn't be: it may be undone, and its record reused. */
  newItem(item: number): Item {
    const view = new ItemView(this, item);
    view.id = this.itemId(item);
    view.name = this.#texts.field(item + ItemWord.name);
    view.value = this.#store.readNumber(item + ItemWord.value);
    view.kind = this.#rules.items.nameOf(this.#store.read(item + ItemWord.kind));
    return view;
  }

  /** The items of a holder whose lock is held, in a new array. */
  items(holder: number): Item[] {
    // As `itemsOf(...).map(...)`, in one pass and one array: a robot does this on most moves.
    const store = this.#store;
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
    const address = this.addressOf(item);
    if (address === NONE) return itemsOf(this.#store, holder).find((each) => this.itemId(each) === item?.id) ?? NONE;
    return this.#store.read(address + ItemWord.holder) === holder ? address : NONE;
  }

  place(place: number): Place {
    return this.#places.get(place) ?? this.#makePlace(place);
  }

  /** All of a place's exits, usable or not, in the order of their records. */
  exits(place: number): readonly Exit[] {
    return this.#exits.get(place) ?? this.#makeExits(place);
  }

  #makePlace(place: number): Place {
    const view = {
      id: this.#texts.field(place + PlaceWord.id),
      name: this.#texts.field(place + HolderWord.name),
      description: this.#texts.field(place + PlaceWord.description),
      kind: this.#rules.places.nameOf(this.#store.read(place + PlaceWord.kind)) ?? '',
    };
    return this.#places.set(place, Object.freeze(view));
  }

  #makeExits(place: number): readonly Exit[] {
    const first = this.#store.read(place + PlaceWord.firstExit);
    const exits = Array.from({ length: this.#store.read(place + PlaceWord.exitCount) }, (_, index) => {
      const exit = first + index * ExitWord.size;
      const to = this.#store.read(exit + ExitWord.to);
      const view = new ExitView(this, exit);
      view.verb = this.#texts.field(exit + ExitWord.verb);
      view.to = to === OUTSIDE ? END_OF_GAME : this.#texts.field(to + PlaceWord.id);
      return Object.freeze(view);
    });
    return this.#exits.set(place, Object.freeze(exits));
  }
}
