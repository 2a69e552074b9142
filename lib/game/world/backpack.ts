import { HolderWord } from './memory/layout.js';
import type { Store } from './memory/store.js';
import { copyOf, emptySlots, type Item, type Views } from './views.js';

/** Room for this many items is made at once: growing an array makes V8 discard optimized code. */
const USUAL_LOAD = 16;

/**
 * One thread's copy of what a person carries, as views. Their own takes and sales keep it current without a walk of the
 * list; after any other change it is read again.
 */
export class Backpack {
  private readonly store: Store;
  private readonly views: Views;
  private readonly person: number;
  private readonly words: Int32Array;
  private readonly versionAt: number;
  /** The first `count` of these are what the list held at `version`. */
  private readonly carried = emptySlots<Item>(USUAL_LOAD);
  private count = 0;
  private version = 0;

  constructor(store: Store, views: Views, person: number) {
    this.store = store;
    this.views = views;
    this.person = person;
    this.words = store.words;
    this.versionAt = person + HolderWord.version;
  }

  /** In a new array. The person's lock must not be held. */
  items(): Item[] {
    if (this.words[this.versionAt] !== this.version) this.readAgain();
    return copyOf(this.carried, this.count);
  }

  // These two change the copy only if it lacks nothing but the one change that was just made, under the person's lock.

  /** Notes an item that has just been appended. */
  add(item: Item): void {
    const version = this.version + 1;
    if (this.words[this.versionAt] !== version) return;
    this.version = version;
    this.carried[this.count++] = item;
  }

  /** Notes an item that has just left. False if `item` isn't a current view of this copy's. */
  remove(item: Item): boolean {
    const { carried, count } = this;
    const version = this.version + 1;
    if (this.words[this.versionAt] !== version) return false;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const each = carried[index];
      carried[kept] = each;
      // With no branch, which the processor would often guess wrong.
      kept += +(each !== item);
    }
    if (kept === count) return false;
    this.count = kept;
    this.version = version;
    return true;
  }

  private readAgain(): void {
    const { store, person } = this;
    store.lockHolder(person);
    this.version = store.read(this.versionAt);
    this.count = 0;
    for (const item of this.views.items(person)) this.carried[this.count++] = item;
    store.unlock();
  }
}
