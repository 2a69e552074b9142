import { HolderWord } from './layout.js';
import type { Store } from './store.js';
import { emptySlots, type Item, type Views } from './views.js';

/** Room for this many items is made at once: growing an array is a surprise to compiled code. */
const USUAL_LOAD = 16;

/**
 * One thread's copy of what a person carries, as views. Their own takes and sales keep it current without a walk of the
 * list; after any other change it is read again.
 */
export class Backpack {
  private readonly store: Store;
  private readonly views: Views;
  private readonly person: number;
  /** The first `count` of these are what the list held at `version`. */
  private readonly carried = emptySlots<Item>(USUAL_LOAD);
  private count = 0;
  private version = 0;

  constructor(store: Store, views: Views, person: number) {
    this.store = store;
    this.views = views;
    this.person = person;
  }

  /** In a new array. The person's lock must not be held. */
  items(): Item[] {
    if (this.store.read(this.person + HolderWord.version) !== this.version) this.readAgain();
    const { carried, count } = this;
    const items = new Array<Item>(count);
    for (let index = 0; index < count; index++) items[index] = carried[index] as Item;
    return items;
  }

  /** Notes an item that has just been appended, under the person's lock. */
  add(item: Item): void {
    if (this.catchUp()) this.carried[this.count++] = item;
  }

  /** Notes an item that has just left, under the person's lock. False if `item` isn't a current view of this copy's. */
  remove(item: Item): boolean {
    const { carried, count } = this;
    let index = 0;
    while (index < count && carried[index] !== item) index++;
    if (index === count || !this.catchUp()) return false;
    for (; index < count - 1; index++) carried[index] = carried[index + 1];
    this.count = count - 1;
    return true;
  }

  /** Whether the copy lacks nothing but the one change just made, which the caller must then make in it too. */
  private catchUp(): boolean {
    const version = this.store.read(this.person + HolderWord.version);
    if (version !== this.version + 1) return false;
    this.version = version;
    return true;
  }

  private readAgain(): void {
    const { store, person } = this;
    store.lockHolder(person);
    this.version = store.read(person + HolderWord.version);
    this.count = 0;
    for (const item of this.views.items(person)) this.carried[this.count++] = item;
    store.unlock();
  }
}
