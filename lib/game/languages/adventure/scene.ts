// What the adventurer can see. Each look takes its lock and gives it back, so none is held at a prompt.
import { ANY_VERB, FORCED } from '../../world/definition/definition.js';
import type { Engine } from '../../world/engine.js';
import { allExits, keyNames } from '../../world/exits.js';
import type { Hunter } from '../../world/hunter.js';
import { holdersOf } from '../../world/memory/holders.js';
import { ExitWord, ItemWord, PersonWord, PlaceWord } from '../../world/memory/layout.js';
import { itemsOf } from '../../world/memory/lists.js';
import type { Item } from '../../world/views.js';
import type { Vocabulary } from './vocabulary.js';

/** An item or a person, with the words that the player may call it by. */
export interface Named {
  readonly address: number;
  readonly name: string;
  readonly aliases: readonly string[];
  readonly description: string;
}

/** An item, as it was when it was looked at. */
export interface Thing extends Named {
  readonly item: Item;
}

/** The adventurer in the world. Only the hunter's senses are used, never its limited actions. */
export class Scene {
  readonly hunter: Hunter;
  readonly engine: Engine;
  readonly vocabulary: Vocabulary;
  /** The verbs of all exits, anywhere. */
  readonly verbs: ReadonlySet<string>;
  /** The names of the items that some exit needs. */
  readonly keys: ReadonlySet<string>;
  /** Whether the world has a shop, or a place to gather in. */
  readonly hasTrade: boolean;
  readonly #others: readonly number[];

  constructor(hunter: Hunter, vocabulary: Vocabulary) {
    this.hunter = hunter;
    this.engine = hunter.engine;
    this.vocabulary = vocabulary;
    const { store, texts } = this.engine;
    const { places, people } = holdersOf(store);
    this.verbs = new Set(allExits(store).map((exit) => texts.field(exit + ExitWord.verb)));
    this.keys = keyNames(this.engine);
    this.#others = people.filter((person) => person !== hunter.person);
    this.hasTrade = places.some((place) => this.yieldOf(place)) || people.some((person) => this.isShop(person));
  }

  /** What lies in the room. */
  get lying(): Thing[] {
    return this.thingsOf(this.hunter.place);
  }

  get carried(): Thing[] {
    return this.thingsOf(this.hunter.person);
  }

  /** Everybody else in the room. People move only in their own turns, so their places are read without locks. */
  get company(): Named[] {
    const { store, texts, directory } = this.engine;
    const { place } = this.hunter;
    return this.#others
      .filter((person) => store.read(person + PersonWord.place) === place)
      .map((address) => {
        const description = texts.field(address + PersonWord.description);
        return { address, name: directory.nameOf(address), aliases: [this.kindOf(address)], description };
      });
  }

  get shops(): Named[] {
    return this.company.filter(({ address }) => this.isShop(address));
  }

  /** The items of a place or a person. */
  thingsOf(holder: number): Thing[] {
    const { store } = this.engine;
    store.lockHolder(holder);
    const things = this.thingsOfLocked(holder);
    store.unlock();
    return things;
  }

  /** As `thingsOf`, inside a command that holds the lock. */
  thingsOfLocked(holder: number): Thing[] {
    const { store, texts, views } = this.engine;
    return itemsOf(store, holder).map((address) => {
      const item = views.item(address);
      const aliases: string[] = JSON.parse(texts.field(address + ItemWord.aliases) || '[]');
      return { address, item, name: item.name, aliases, description: texts.field(address + ItemWord.description) };
    });
  }

  /** The words that lead out of a place, locked or not, each once. */
  waysOut(place: number): string[] {
    const verbs = new Set(this.engine.views.exits(place).map(({ verb }) => verb));
    return [...verbs].filter((verb) => verb !== FORCED && verb !== ANY_VERB);
  }

  /** The kind of item that can be gathered in a place. */
  yieldOf(place: number): string | undefined {
    const { store, rules } = this.engine;
    return rules.places.at(store.read(place + PlaceWord.kind))?.gather?.yields;
  }

  kindOf(person: number): string {
    const { store, rules } = this.engine;
    return rules.people.nameOf(store.read(person + PersonWord.kind)) ?? '';
  }

  isShop(person: number): boolean {
    const { store, rules } = this.engine;
    return rules.isShop(store.read(person + PersonWord.kind));
  }
}
