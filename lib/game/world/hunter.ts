import { describeValue } from '../../errors.js';
import type { Random } from '../../random.js';
import { Backpack } from './backpack.js';
import type { Engine } from './engine.js';
import { chooseExit, forcedRoute, isExitOf, movePerson, usableExits } from './exits.js';
import { Did, FULL, LEFT, SOLD, TOOK } from './hunt-rules.js';
import { LOCK_BYTES, lockAddress, PROFILING, SELF, swap, switches } from './memory/fast-locks.js';
import { ExitWord, HolderWord, NONE, OUTSIDE, PersonWord, PlaceWord } from './memory/layout.js';
import { countOf } from './memory/lists.js';
import { moneyOf } from './memory/money.js';
import { DONE, type Outcome, refuse } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import { type ChestUser, chestMisuse, OpenChest } from './open-chest.js';
import { type Parties, type Transaction, transact } from './transaction.js';
import { copyOf, type Exit, PLACE_SHIFT, plainDestination, type Views } from './views.js';

/** The numbers of openings wrap around, so that a number always fits V8's small integers. */
const LAST_OPENING = 2 ** 30 - 1;

function nested(): Error {
  return chestMisuse('withChest() was called inside withChest()');
}

/** A person under the rules of the hunt: in each move one sale, one take, and then one exit. */
export class Hunter implements ChestUser {
  readonly engine: Engine;
  readonly person: number;
  readonly slots: number;
  readonly backpack: Backpack;
  readonly store: Store;
  readonly words: Int32Array;
  readonly views: Views;
  readonly random: Random;
  readonly lockAt: number;
  did = 0;
  chest = NONE;
  opening = 0;
  /** Takes the result of a read that is made only to fetch a cache line. */
  prefetched = 0;

  /** The index of the person's lock. */
  private readonly lock: number;
  private readonly placeAt: number;
  private readonly firstPlace: number;
  private readonly firstLockAt: number;
  private readonly plainExits: Views['plainExits'];
  /** The address of the open chest's lock, if the fast path took it; else -1. */
  private chestLockAt = -1;

  constructor(engine: Engine, person: number, slots: number, random: Random) {
    const { store, views } = engine;
    this.engine = engine;
    this.person = person;
    this.slots = slots;
    this.backpack = new Backpack(store, views, person);
    this.store = store;
    this.words = store.words;
    this.views = views;
    this.random = random;
    this.lock = store.read(person + HolderWord.lock);
    this.lockAt = lockAddress(store.locks, this.lock);
    this.placeAt = person + PersonWord.place;
    this.firstPlace = store.layout.places;
    this.firstLockAt = lockAddress(store.locks, 0);
    this.plainExits = views.plainExits;
  }

  beginMove(): void {
    this.did = 0;
  }

  get place(): number {
    return this.words[this.placeAt] as number;
  }

  get money(): number {
    const { store } = this;
    store.lock(this.lock);
    const money = moneyOf(store, this.person);
    store.unlock();
    return money;
  }

  /** The exits that this person can use now, in a new array. */
  exits(): readonly Exit[] {
    const kept = this.plainExits[((this.words[this.placeAt] as number) - this.firstPlace) >> PLACE_SHIFT];
    return kept === undefined ? this.findExits() : copyOf(kept, kept.length);
  }

  /** Takes the lock of this person's place, until `closeChest`. */
  openChest(): OpenChest {
    if (this.chest !== NONE) throw nested();
    const { words, store, firstLockAt } = this;
    const place = words[this.placeAt] as number;
    // Places' locks are numbered as the places are.
    const lock = (place - this.firstPlace) >> PLACE_SHIFT;
    const lockAt = firstLockAt + lock * LOCK_BYTES;
    // Read the place's record now, so that its cache miss overlaps the lock's.
    this.prefetched = words[place] as number;
    if (firstLockAt >= 0 && switches[PROFILING] === 0 && swap(lockAt, 0, SELF) === 0) {
      store.held[store.depth++] = lock;
      this.chestLockAt = lockAt;
    } else store.lock(lock);
    this.chest = place;
    return new OpenChest(this, this.opening);
  }

  /** As `openChest`, but gives nothing if the lock stays busy for `timeoutMs`. */
  tryOpenChest(timeoutMs: number): OpenChest | undefined {
    if (this.chest !== NONE) throw nested();
    const { store, place } = this;
    if (!store.lockFor(store.read(place + HolderWord.lock), timeoutMs)) return undefined;
    this.chest = place;
    return new OpenChest(this, this.opening);
  }

  closeChest(): void {
    const { store, chestLockAt } = this;
    this.chest = NONE;
    this.chestLockAt = -1;
    this.opening = (this.opening + 1) & LAST_OPENING;
    const isFast = chestLockAt >= 0 && switches[PROFILING] === 0 && store.depth === 1;
    if (isFast && swap(chestLockAt, SELF, 0) === SELF) store.depth = 0;
    else store.unlockTo(0);
  }

  /** Leaves by an exit, or by its verb. */
  go(way: Exit | string | undefined): Outcome {
    if (this.chest !== NONE) throw chestMisuse('go() was called inside withChest()');
    const { did, words, lockAt, placeAt } = this;
    if ((did & Did.leave) !== 0) return LEFT;
    const place = words[placeAt] as number;
    const destination = plainDestination(way, this.views, place);
    if (destination === NONE) return this.goCarefully(way);
    if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, 0, SELF) !== 0) this.lockSlowly();
    // Somebody else's command may have moved this person before the lock was taken.
    const hasStayed = words[placeAt] === place;
    if (hasStayed) words[placeAt] = destination;
    if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, SELF, 0) !== SELF) this.unlockSlowly();
    if (!hasStayed) return this.goCarefully(way);
    this.did = did | Did.leave;
    return DONE;
  }

  lockSlowly(): void {
    const { store, lock } = this;
    if (!store.locks.tryLock(lock)) store.waitFor(lock);
  }

  unlockSlowly(): void {
    this.store.locks.unlock(this.lock);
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

  private findExits(): readonly Exit[] {
    const { store } = this;
    if (store.read(this.place + PlaceWord.hasPlainExits) === 1) return this.views.exits(this.place);
    store.lock(this.lock);
    const exits = usableExits(this.engine, this.person, this.place);
    store.commit();
    store.unlock();
    return exits;
  }

  /** `go` where the way must be looked for, or may be shut. */
  private goCarefully(way: Exit | string | undefined): Outcome {
    const { store } = this;
    const outcome = store.atomically(() => {
      store.lock(this.lock);
      const chosen = this.choose(this.place, way);
      if (!chosen.ok) return chosen;
      this.enter(store.read(chosen.exit + ExitWord.to));
      return DONE;
    });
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
