import { describeValue } from '../errors.js';
import type { Random } from '../random.js';
import { Backpack } from './backpack.js';
import type { Engine } from './engine.js';
import { chooseExit, forcedRoute, isExitOf, movePerson, usableExits } from './exits.js';
import { ExitWord, HolderWord, ItemWord, NONE, OUTSIDE, PersonWord, PlaceWord } from './layout.js';
import { countOf, moveItem, nthItem } from './lists.js';
import { mint, moneyOf } from './money.js';
import { DONE, type Outcome, type Refusal, refuse } from './refusal.js';
import type { Store } from './store.js';
import { type Parties, type Transaction, transact } from './transaction.js';
import type { Exit, Item, Views } from './views.js';

/** An action that took or gave up an item. */
export type ItemOutcome = Outcome<{ readonly item: Item }>;
/** An action that bought or sold an item. */
export type DealOutcome = Outcome<{ readonly item: Item; readonly price: number }>;

/** What a hunter has done in this move, as bits. */
const enum Did {
  take = 1,
  sale = 2,
  leave = 4,
}

const LEFT = Object.freeze(refuse('this move is over: you have left'));
const TOOK = Object.freeze(refuse('you can take only one item in a move'));
const SOLD = Object.freeze(refuse('you can part with only one item in a move'));
const FULL = Object.freeze(refuse('your backpack is full'));
const EMPTY = Object.freeze(refuse('the chest is empty'));

/** A chest pays a whole 80-120% of an item's value, each amount as likely as the next. */
function chestPrice(value: number, random: Random): number {
  const swing = Math.floor(value / 5);
  return value - swing + random.int(2 * swing + 1);
}

/** The name of what a strategy passed for an item, for a refusal. */
export function nameOfGiven(item: Item): string {
  return typeof item?.name === 'string' ? item.name : describeValue(item);
}

/** A person under the rules of the hunt: in each move one sale, one take, and then one exit. */
export class Hunter {
  readonly engine: Engine;
  readonly person: number;
  readonly slots: number;
  readonly backpack: Backpack;
  private readonly store: Store;
  private readonly views: Views;
  /** The index of the person's lock. */
  private readonly lock: number;
  private readonly random: Random;
  private did = 0;

  constructor(engine: Engine, person: number, slots: number, random: Random) {
    this.engine = engine;
    this.person = person;
    this.slots = slots;
    this.store = engine.store;
    this.views = engine.views;
    this.backpack = new Backpack(engine.store, engine.views, person);
    this.lock = engine.store.read(person + HolderWord.lock);
    this.random = random;
  }

  beginMove(): void {
    this.did = 0;
  }

  get place(): number {
    return this.store.read(this.person + PersonWord.place);
  }

  get money(): number {
    const { store } = this;
    store.lock(this.lock);
    const money = moneyOf(store, this.person);
    store.unlock();
    return money;
  }

  get exits(): readonly Exit[] {
    const { place } = this;
    if (this.store.read(place + PlaceWord.hasPlainExits) === 1) return this.views.exits(place);
    return this.usableExits();
  }

  // `take` and `sell` spell out what `Store.atomically` does, to spare a robot's every move two closures.

  /** Takes a random item from a chest whose lock is held. */
  take(chest: number): ItemOutcome {
    if ((this.did & (Did.take | Did.leave)) !== 0) return this.spent(TOOK);
    const { store } = this;
    const count = countOf(store, chest);
    if (count === 0) return EMPTY;
    const { depth } = store;
    try {
      store.lock(this.lock);
      const isFull = countOf(store, this.person) >= this.slots;
      const item = isFull ? NONE : nthItem(store, chest, this.random.int(count));
      if (item === NONE) {
        store.unlock();
        return isFull ? FULL : EMPTY;
      }
      moveItem(store, item, chest, this.person);
      store.commit();
      const view = this.views.item(item);
      this.backpack.add(view);
      store.unlock();
      this.did |= Did.take;
      return { ok: true, item: view };
    } catch (thrown) {
      return store.abandon(depth, thrown);
    }
  }

  /** Sells an item to a chest whose lock is held. */
  sell(chest: number, given: Item): DealOutcome {
    if ((this.did & (Did.sale | Did.leave)) !== 0) return this.spent(SOLD);
    const { store } = this;
    const { depth } = store;
    try {
      store.lock(this.lock);
      const item = this.views.locate(given, this.person);
      if (item === NONE) {
        store.unlock();
        return refuse(`you carry no ${nameOfGiven(given)}`);
      }
      const price = chestPrice(store.readNumber(item + ItemWord.value), this.random);
      moveItem(store, item, this.person, chest);
      mint(store, chest, this.person, price);
      store.commit();
      const view = this.backpack.remove(given) ? given : this.views.item(item);
      store.unlock();
      this.did |= Did.sale;
      return { ok: true, item: view, price };
    } catch (thrown) {
      return store.abandon(depth, thrown);
    }
  }

  /** Leaves by an exit, or by its verb. */
  go(way: Exit | string | undefined): Outcome {
    if ((this.did & Did.leave) !== 0) return LEFT;
    const { store } = this;
    store.lock(this.lock);
    const destination = this.views.plainDestination(way, this.place);
    if (destination === NONE) return this.goCarefully(way);
    store.overwrite(this.person + PersonWord.place, destination);
    store.unlock();
    this.did |= Did.leave;
    return DONE;
  }

  /** Follows the forced exits of the first place, if it has any. */
  arrive(): void {
    this.store.atomically(() => {
      this.store.lock(this.lock);
      this.enter(this.place);
      return DONE;
    });
  }

  /**
   * Runs any command within the hunt's limits. Whatever the command is, gaining an item makes it the move's take and
   * losing one its sale, so a user's own commands are held to the same rules.
   */
  act<Details>(parties: Parties, work: (transaction: Transaction) => Outcome<Details>): Outcome<Details> {
    if ((this.did & Did.leave) !== 0) return LEFT;
    let counted = 0;
    const outcome = transact(this.engine, this.person, parties, (transaction) => {
      const { place } = this;
      const before = countOf(this.store, this.person);
      const result = work(transaction);
      if (!result.ok) return result;
      const gain = countOf(this.store, this.person) - before;
      counted = gain > 0 ? Did.take : gain < 0 ? Did.sale : 0;
      if (this.place !== place) return refuse('a hunter leaves by an exit');
      if (Math.abs(gain) > 1 || (this.did & counted) !== 0) return gain > 0 ? TOOK : SOLD;
      return gain > 0 && before >= this.slots ? FULL : result;
    });
    if (outcome.ok) this.did |= counted;
    return outcome;
  }

  private spent(refusal: Refusal): Refusal {
    return (this.did & Did.leave) === 0 ? refusal : LEFT;
  }

  private usableExits(): readonly Exit[] {
    this.store.lock(this.lock);
    const exits = usableExits(this.engine, this.person, this.place);
    this.store.commit();
    this.store.unlock();
    return exits;
  }

  /** The rest of `go` where the way must be looked for, or may be shut. It takes over the person's lock. */
  private goCarefully(way: Exit | string | undefined): Outcome {
    const { store } = this;
    const depth = store.depth - 1;
    const outcome = store.atomically(() => {
      const chosen = this.choose(this.place, way);
      if (!chosen.ok) return chosen;
      this.enter(store.read(chosen.exit + ExitWord.to));
      return DONE;
    }, depth);
    if (outcome.ok) this.did |= Did.leave;
    return outcome;
  }

  private choose(place: number, way: Exit | string | undefined): Outcome<{ exit: number }> {
    const verb = typeof way === 'string' ? way : way?.verb;
    if (typeof verb !== 'string') return refuse(`${describeValue(way)} is not an exit`);
    const known = this.views.exitAddress(way);
    if (known !== NONE && !isExitOf(this.store, place, known)) return refuse('that is an exit of another place');
    return chooseExit(this.engine, this.person, place, verb.toUpperCase());
  }

  private enter(destination: number): void {
    movePerson(this.engine, this.person, this.restingPlace(destination));
  }

  /** Where forced exits lead. What would end an adventure returns a hunter to the start. */
  private restingPlace(destination: number): number {
    const { start } = this.engine.directory;
    for (const place of [destination, start]) {
      const end = forcedRoute(this.engine, this.person, place).at(-1) as number;
      if (end !== OUTSIDE) return end;
    }
    return start;
  }
}
