// What a hunter can do at an open chest. `take` and `sell` spell out what `Store.atomically` does: on a robot's every
// move, each call saved is felt.
import { ChestlockError } from '../../errors.js';
import type { Random } from '../../random.js';
import type { Backpack } from './backpack.js';
import { type DealOutcome, Did, FULL, type ItemOutcome, LEFT, notCarried, SOLD, TOOK } from './hunt-rules.js';
import { PROFILING, SELF, swap, switches } from './memory/fast-locks.js';
import { HolderWord, ItemWord, NONE } from './memory/layout.js';
import { moveItem, nthItem } from './memory/lists.js';
import { mint } from './memory/money.js';
import { refuse } from './memory/refusal.js';
import type { Store } from './memory/store.js';
import type { Item, Views } from './views.js';

/** What a chest needs of the `Hunter` who has opened it. */
export interface ChestUser {
  readonly person: number;
  readonly slots: number;
  readonly backpack: Backpack;
  readonly store: Store;
  readonly words: Int32Array;
  readonly views: Views;
  readonly random: Random;
  /** The address of the person's lock for the fast path, or -1. */
  readonly lockAt: number;
  /** The place whose chest is open, or `NONE`. */
  readonly chest: number;
  /** The number of that opening, or of the next. */
  readonly opening: number;
  /** `Did` bits. */
  did: number;
  /** Takes the person's lock where the fast path can't. The store isn't told, so the caller must release it. */
  lockSlowly(): void;
  unlockSlowly(): void;
}

const EMPTY = Object.freeze(refuse('the chest is empty'));

export function chestMisuse(message: string): ChestlockError {
  return new ChestlockError('ERR_CHEST_MISUSE', message);
}

function closed(): ChestlockError {
  return chestMisuse('a chest was used after withChest() had ended');
}

/** One opening of a chest. Its place's lock is held until the hunter closes it, and then it stops working. */
export class OpenChest {
  readonly #hunter: ChestUser;
  readonly #opening: number;

  constructor(hunter: ChestUser, opening: number) {
    this.#hunter = hunter;
    this.#opening = opening;
  }

  get items(): readonly Item[] {
    const hunter = this.#hunter;
    if (hunter.opening !== this.#opening) throw closed();
    return hunter.views.items(hunter.chest);
  }

  /** Takes a random item. */
  take(): ItemOutcome {
    const hunter = this.#hunter;
    if (hunter.opening !== this.#opening) throw closed();
    const { did, words, chest } = hunter;
    if ((did & (Did.take | Did.leave)) !== 0) return (did & Did.leave) === 0 ? TOOK : LEFT;
    const count = words[chest + HolderWord.count] as number;
    if (count <= 0) return EMPTY;
    const { store, person, lockAt } = hunter;
    if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, 0, SELF) !== 0) hunter.lockSlowly();
    try {
      if ((words[person + HolderWord.count] as number) >= hunter.slots) return FULL;
      const item = nthItem(store, chest, hunter.random.int(count), count);
      if (item === NONE) return EMPTY;
      moveItem(store, item, chest, person);
      store.commit();
      const view = hunter.views.item(item);
      hunter.backpack.add(view);
      hunter.did = did | Did.take;
      return { ok: true, item: view };
    } catch (thrown) {
      return store.abandon(store.depth, thrown);
    } finally {
      if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, SELF, 0) !== SELF) hunter.unlockSlowly();
    }
  }

  /** Sells an item for a whole 80-120% of its value, each amount as likely as the next. */
  sell(given: Item | undefined): DealOutcome {
    const hunter = this.#hunter;
    if (hunter.opening !== this.#opening) throw closed();
    const { did, store, chest, person, lockAt } = hunter;
    if ((did & (Did.sale | Did.leave)) !== 0) return (did & Did.leave) === 0 ? SOLD : LEFT;
    if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, 0, SELF) !== 0) hunter.lockSlowly();
    try {
      const item = hunter.views.locate(given as Item, person);
      if (item === NONE) return notCarried(given as Item);
      const value = store.numbers[(item + ItemWord.value) >> 1] as number;
      const swing = Math.floor(value / 5);
      const price = value - swing + hunter.random.int(2 * swing + 1);
      moveItem(store, item, person, chest);
      mint(store, chest, person, price);
      store.commit();
      const view = hunter.backpack.remove(given as Item) ? (given as Item) : hunter.views.item(item);
      hunter.did = did | Did.sale;
      return { ok: true, item: view, price };
    } catch (thrown) {
      return store.abandon(store.depth, thrown);
    } finally {
      if (lockAt < 0 || switches[PROFILING] !== 0 || swap(lockAt, SELF, 0) !== SELF) hunter.unlockSlowly();
    }
  }
}
