import {
  Header,
  HolderWord,
  NONE,
  PersonWord,
  PlaceWord,
  personAt,
  placeAt,
  registryLock,
  TextWord,
} from './memory/layout.js';
import type { Store } from './memory/store.js';
import type { Texts } from './memory/texts.js';
import type { RuleBook } from './rules/rule-book.js';

const NO_SHOPS: readonly number[] = [];

/**
 * Finds places and people, without locks. A name may point at a record whose maker died before counting it, and that
 * record may since have gone to another name, so each answer is checked against both the count and the record.
 */
export class Directory {
  readonly #store: Store;
  readonly #texts: Texts;
  readonly #rules: RuleBook;
  readonly #shopsByPlace = new Map<number, number[]>();
  #shopMovesSeen = -1;

  constructor(store: Store, texts: Texts, rules: RuleBook) {
    this.#store = store;
    this.#texts = texts;
    this.#rules = rules;
  }

  /** The place where play starts. */
  get start(): number {
    return placeAt(this.#store.layout, 0);
  }

  /** The place with this id, else the first with this name, else `NONE`. */
  place(word: string): number {
    const store = this.#store;
    const end = placeAt(store.layout, store.readPublished(Header.places));
    const text = this.#texts.find(word);
    const place = store.read(text + TextWord.place);
    const isNamed = store.read(place + PlaceWord.id) === text || store.read(place + HolderWord.name) === text;
    return place < end && isNamed ? place : NONE;
  }

  /** The person with this name, or `NONE`. */
  person(name: string): number {
    const store = this.#store;
    const end = personAt(store.layout, store.readPublished(Header.people));
    const text = this.#texts.find(name);
    const person = store.read(text + TextWord.person);
    return person < end && store.read(person + HolderWord.name) === text ? person : NONE;
  }

  /** The name of a place, a person or a puzzle. */
  nameOf(holder: number): string {
    return this.#texts.field(holder + HolderWord.name);
  }

  nameOfLock(index: number): string {
    const { layout } = this.#store;
    if (index === registryLock(layout)) return 'the registry';
    if (index >= layout.capacity.places)
      return `person ${this.nameOf(personAt(layout, index - layout.capacity.places))}`;
    const place = placeAt(layout, index);
    const id = this.#texts.field(place + PlaceWord.id);
    const name = this.nameOf(place);
    return name === id ? `place ${id}` : `place ${id} (${name})`;
  }

  /** The shops that were at a place a moment ago. A trade checks again, under their locks. */
  shopsAt(place: number): readonly number[] {
    const moves = this.#store.readPublished(Header.shopMoves);
    if (moves !== this.#shopMovesSeen) {
      this.#shopMovesSeen = moves;
      this.#findShops();
    }
    return this.#shopsByPlace.get(place) ?? NO_SHOPS;
  }

  #findShops(): void {
    const store = this.#store;
    this.#shopsByPlace.clear();
    for (let index = 0, count = store.readPublished(Header.people); index < count; index++) {
      const person = personAt(store.layout, index);
      if (!this.#rules.isShop(store.read(person + PersonWord.kind))) continue;
      const place = store.read(person + PersonWord.place);
      const shops = this.#shopsByPlace.get(place);
      if (shops === undefined) this.#shopsByPlace.set(place, [person]);
      else shops.push(person);
    }
  }
}
