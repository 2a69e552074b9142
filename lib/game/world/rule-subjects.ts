// The items, places and people that rules handle. Each checks that its command is still running and holds the right
// lock, so a mistake in a user's rule is a clear error and never a data race.
import { describeValue } from '../../errors.js';
import type { Engine } from './engine.js';
import { movePerson } from './exits.js';
import { DESTROYED, HolderWord, ItemWord, NONE, PersonWord, PlaceWord } from './memory/layout.js';
import { LIMITS } from './memory/limits.js';
import { countOf, countOfKind, destroyItem, itemsOf, lastNamed, moveItem } from './memory/lists.js';
import { mint, moneyOf, pay } from './memory/money.js';
import { type Refusal, refuse, ThrownRefusal } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import { badRule, checkSynchronous } from './rules/bad-rule.js';
import type { RuleHolder, RuleItem, RulePerson, RulePlace } from './rules/rules.js';

/** One run of one command. */
export interface Scope {
  readonly engine: Engine;
  isOpen: boolean;
  /** Once set, the command is undone whatever its rule goes on to do. */
  refusal: Refusal | undefined;
}

/**
 * Makes a change of several writes. A `ThrownRefusal` can leave it half made, so that is noted in case the rule catches
 * it.
 */
export function whole<Result>(scope: Scope, change: () => Result): Result {
  try {
    return change();
  } catch (thrown) {
    if (thrown instanceof ThrownRefusal) scope.refusal = refuse(thrown.reason);
    throw thrown;
  }
}

function checkWhole(what: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw badRule(`${what} must be a whole number from ${min} to ${max}, not ${describeValue(value)}`);
}

function isLocked({ isOpen, engine: { store } }: Scope, holder: number): boolean {
  if (!isOpen) throw badRule('an item, place or person was used after its command had ended');
  return store.holds(store.read(holder + HolderWord.lock));
}

/** The store, once it is certain that `holder` may be read and changed. */
function lockedStore(scope: Scope, holder: number): Store {
  const { store, directory } = scope.engine;
  if (isLocked(scope, holder)) return store;
  throw badRule(
    `${directory.nameOf(holder)} isn't locked by this command: make it an argument, or leave locksPlace on`,
  );
}

abstract class Subject {
  readonly #scope: Scope;
  readonly #address: number;

  constructor(scope: Scope, address: number) {
    this.#scope = scope;
    this.#address = address;
  }

  get scope(): Scope {
    return this.#scope;
  }

  get address(): number {
    return this.#address;
  }
}

/** The address of a subject that a rule passed in, which must be of the right class and belong to this command. */
function addressOf(
  scope: Scope,
  given: unknown,
  expected: abstract new (...args: never[]) => Subject,
  what: string,
): number {
  if (given instanceof expected && given.scope === scope) return given.address;
  throw badRule(`expected ${what} of this command, not ${describeValue(given)}`);
}

/** The address of a locked place or person that a rule passed in. */
export function lockedHolder(scope: Scope, holder: RuleHolder): number {
  const address = addressOf(scope, holder, HolderSubject, 'a place or person');
  lockedStore(scope, address);
  return address;
}

export class ItemSubject extends Subject implements RuleItem {
  get id(): string {
    return this.scope.engine.views.itemId(this.address);
  }

  get name(): string {
    return this.scope.engine.texts.field(this.address + ItemWord.name);
  }

  get kind(): string | undefined {
    const { store, rules } = this.scope.engine;
    return rules.items.nameOf(store.read(this.address + ItemWord.kind));
  }

  get value(): number {
    this.#lockedHolder();
    return this.scope.engine.store.readNumber(this.address + ItemWord.value);
  }

  set value(value: number) {
    const { store } = this.scope.engine;
    // In this order, stopping between the two does no harm.
    store.add(this.#lockedHolder() + HolderWord.version, 1);
    store.writeNumber(this.address + ItemWord.value, checkWhole("an item's value", value, 0, LIMITS.itemValue));
  }

  moveTo(destination: RuleHolder): void {
    const from = this.#lockedHolder();
    const to = lockedHolder(this.scope, destination);
    whole(this.scope, () => moveItem(this.scope.engine.store, this.address, from, to));
  }

  destroy(): void {
    const holder = this.#lockedHolder();
    whole(this.scope, () => destroyItem(this.scope.engine.store, this.address, holder));
  }

  #lockedHolder(): number {
    const holder = this.scope.engine.store.read(this.address + ItemWord.holder);
    if (holder === DESTROYED) throw badRule('an item was used after it was destroyed');
    if (isLocked(this.scope, holder)) return holder;
    // A rule gets items only from locked holders, so this is no mistake of its own, but a race under lock `none`.
    throw new ThrownRefusal(`another thread took ${this.name} meanwhile`);
  }
}

abstract class HolderSubject extends Subject implements RuleHolder {
  abstract readonly kind: string;

  get name(): string {
    return this.scope.engine.directory.nameOf(this.address);
  }

  get items(): readonly RuleItem[] {
    return itemsOf(this.store, this.address).map((item) => new ItemSubject(this.scope, item));
  }

  get itemCount(): number {
    return countOf(this.store, this.address);
  }

  find(name: string): RuleItem | undefined {
    const item = lastNamed(this.store, this.address, this.scope.engine.texts.find(String(name)));
    return item === NONE ? undefined : new ItemSubject(this.scope, item);
  }

  protected get store(): Store {
    return lockedStore(this.scope, this.address);
  }
}

export class PlaceSubject extends HolderSubject implements RulePlace {
  get id(): string {
    return this.scope.engine.texts.field(this.address + PlaceWord.id);
  }

  get kind(): string {
    const { store, rules } = this.scope.engine;
    return rules.places.nameOf(store.read(this.address + PlaceWord.kind)) ?? '';
  }
}

export class PersonSubject extends HolderSubject implements RulePerson {
  get kind(): string {
    const { store, rules } = this.scope.engine;
    return rules.people.nameOf(store.read(this.address + PersonWord.kind)) ?? '';
  }

  get money(): number {
    return moneyOf(this.store, this.address);
  }

  get place(): PlaceSubject {
    return new PlaceSubject(this.scope, this.store.read(this.address + PersonWord.place));
  }

  has(kind: string): boolean {
    const { items } = this.scope.engine.rules;
    const number = items.numberOf(String(kind));
    if (number === undefined) throw badRule(items.describeUnknown('item', kind));
    return countOfKind(this.store, this.address, number) > 0;
  }

  isWith(other: RulePerson): boolean {
    const { store } = this;
    return store.read(this.address + PersonWord.place) === store.read(this.#locked(other) + PersonWord.place);
  }

  pay(payee: RulePerson, amount: number): void {
    const checked = checkWhole('a payment', amount, 0, Number.MAX_SAFE_INTEGER);
    whole(this.scope, () => pay(this.store, this.address, this.#locked(payee), checked));
  }

  earn(amount: number): void {
    const checked = checkWhole('earnings', amount, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    whole(this.scope, () => mint(this.store, this.address, this.address, checked));
  }

  counter(name: string): number {
    return this.store.read(this.#counterAddress(name));
  }

  setCounter(name: string, value: number): void {
    this.store.write(this.#counterAddress(name), checkWhole('a counter', value, -(2 ** 31), 2 ** 31 - 1));
  }

  moveTo(place: RulePlace): void {
    movePerson(this.scope.engine, this.#locked(this), addressOf(this.scope, place, PlaceSubject, 'a place'));
  }

  drop(item: RuleItem): void {
    const { store } = this;
    const address = addressOf(this.scope, item, ItemSubject, 'an item');
    if (store.read(address + ItemWord.holder) !== this.address) throw badRule(`${this.name} doesn't hold ${item.name}`);
    item.moveTo(this.place);
    checkSynchronous('onDrop()', this.scope.engine.rules.items.at(store.read(address + ItemWord.kind))?.onDrop?.(item));
  }

  #locked(person: RulePerson): number {
    const address = addressOf(this.scope, person, PersonSubject, 'a person');
    lockedStore(this.scope, address);
    return address;
  }

  #counterAddress(name: string): number {
    const tally = this.scope.engine.rules.tallyOfCounter(name);
    if (tally === undefined) throw badRule(`${describeValue(name)} isn't one of the rules' counters`);
    return this.address + PersonWord.tallies + tally;
  }
}
