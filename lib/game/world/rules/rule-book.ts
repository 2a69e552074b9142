import { checkChoice, InputError } from '../../../errors.js';
import { DEFAULT_ITEM_VALUE } from '../definition/definition.js';
import { BUILT_IN_RULES } from './built-in-rules.js';
import { checkRules } from './check-rules.js';
import type { Command, CommandRule, ItemKind, PersonKind, PlaceKind, Rules } from './rules.js';

const OTHER_SPELLINGS = new Map([['traveler', 'traveller']]);

/** The kinds of one sort of thing. Shared memory holds their numbers, which start at 1. */
export class Kinds<Kind> {
  readonly names: readonly string[];
  readonly #kinds: readonly Kind[];
  readonly #numbers: ReadonlyMap<string, number>;

  constructor(table: Readonly<Record<string, Kind>>) {
    this.names = Object.keys(table);
    this.#kinds = Object.values(table);
    this.#numbers = new Map(this.names.map((name, index) => [name, index + 1]));
  }

  /** The number of a kind, in any letter case. */
  numberOf(name: string): number | undefined {
    const exact = this.#numbers.get(name);
    if (exact !== undefined) return exact;
    const lower = name.toLowerCase();
    return this.#numbers.get(lower) ?? this.#numbers.get(OTHER_SPELLINGS.get(lower) ?? lower);
  }

  nameOf(number: number): string | undefined {
    return number === 0 ? undefined : this.names[number - 1];
  }

  at(number: number): Kind | undefined {
    return number === 0 ? undefined : this.#kinds[number - 1];
  }

  /** Says that `name` is none of these. `sort` is "item", "place" or "person". */
  describeUnknown(sort: string, name: string): string {
    return `unknown ${sort} kind "${name}"; known are ${this.names.join(', ')}`;
  }
}

/** Later tables win. The result has lower-case keys and no prototype, so that any word can be looked up in it. */
function merge<Entry>(...tables: (Readonly<Record<string, Entry>> | undefined)[]): Record<string, Entry> {
  const merged: Record<string, Entry> = Object.create(null);
  for (const table of tables)
    for (const [name, entry] of Object.entries(table ?? {})) merged[name.toLowerCase()] = entry;
  return Object.freeze(merged);
}

/** The built-in rules and a user's, as the one table that the engine consults. */
export class RuleBook {
  readonly tables: Command['rules'];
  readonly items: Kinds<ItemKind>;
  readonly places: Kinds<PlaceKind>;
  readonly people: Kinds<PersonKind>;
  readonly commands: Readonly<Record<string, CommandRule>>;
  readonly counters: readonly string[];
  /** Equal for two books that differ in nothing but the bodies of their functions. */
  readonly signature: string;

  /** Throws `InputError` if `additions` aren't valid rules. */
  constructor(additions: unknown = {}) {
    const own: Rules = checkRules(additions);
    this.tables = Object.freeze({
      items: merge(BUILT_IN_RULES.items, own.items),
      places: merge(BUILT_IN_RULES.places, own.places),
      people: merge(BUILT_IN_RULES.people, own.people),
      recipes: merge(BUILT_IN_RULES.recipes, own.recipes),
    });
    this.items = new Kinds(this.tables.items);
    this.places = new Kinds(this.tables.places);
    this.people = new Kinds(this.tables.people);
    this.commands = merge(BUILT_IN_RULES.commands, own.commands);
    this.counters = [...new Set(own.counters)];
    this.signature = JSON.stringify([this.tables, this.commands, this.counters], (_, value) =>
      typeof value === 'function' ? 'function' : value,
    );
    this.#checkReferences(own);
  }

  /** How many tally words each person needs. Tally 0, for items of no kind, is never used. */
  get tallies(): number {
    return 1 + this.items.names.length + this.counters.length;
  }

  /** Which of a person's tallies is this counter. */
  tallyOfCounter(name: string): number | undefined {
    const index = this.counters.indexOf(name);
    return index < 0 ? undefined : 1 + this.items.names.length + index;
  }

  /** What a new item of a kind is worth. */
  startingValue(kind: number): number {
    return this.items.at(kind)?.value ?? DEFAULT_ITEM_VALUE;
  }

  isShop(personKind: number): boolean {
    return Boolean(this.people.at(personKind)?.shop);
  }

  #checkReferences(own: Rules): void {
    const checkItemKind = (path: string, name: string | undefined): void => {
      if (name !== undefined) checkChoice(path, name.toLowerCase(), this.items.names);
    };
    for (const [name, { gather }] of Object.entries(own.places ?? {})) {
      checkItemKind(`places.${name}.gather.needs`, gather?.needs);
      checkItemKind(`places.${name}.gather.yields`, gather?.yields);
    }
    for (const [name, { needs }] of Object.entries(own.recipes ?? {})) {
      checkItemKind('each key of recipes', name);
      for (const need of needs) checkItemKind(`each of recipes.${name}.needs`, need);
    }
    for (const name of Object.keys(own.commands ?? {})) {
      if (!Object.hasOwn(BUILT_IN_RULES.commands ?? {}, name.toLowerCase())) continue;
      throw new InputError('ERR_INVALID_OPTION', `commands.${name} is built in and can't be replaced`);
    }
  }
}

/** The book of a world that has no rules of its own. */
export const BUILT_IN_BOOK: RuleBook = new RuleBook();
