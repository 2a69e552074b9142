// The one list of items that every holder has. The caller holds the locks of the holders concerned. Every walk is
// bounded, so that a list which lock `none` has bent into a loop hangs nobody.
import { DESTROYED, Header, HolderWord, ItemWord, isPerson, NONE, PersonWord, TextWord } from './layout.js';
import type { Store } from './store.js';

/** Up to this length a list is simply searched; a longer one is worth the registry lock. */
const SHORT_LIST = 64;

/** How many items a holder has. */
export function countOf(store: Store, holder: number): number {
  return Math.max(0, Math.min(store.read(holder + HolderWord.count), store.layout.capacity.items));
}

/** How many items of a kind a person has. */
export function countOfKind(store: Store, person: number, kind: number): number {
  return store.read(person + PersonWord.tallies + kind);
}

function tally(store: Store, holder: number, item: number, change: number): void {
  if (isPerson(store.layout, holder)) store.add(holder + PersonWord.tallies + store.read(item + ItemWord.kind), change);
}

/** Puts an item that is in no list at the end of a holder's. */
export function append(store: Store, holder: number, item: number): void {
  const tail = store.read(holder + HolderWord.tail);
  const version = store.read(holder + HolderWord.version);
  const link = tail === NONE ? holder + HolderWord.head : tail + ItemWord.next;
  store.save(item + ItemWord.previous, item + ItemWord.next, item + ItemWord.holder, item + ItemWord.arrival);
  store.overwrite(item + ItemWord.previous, tail);
  store.overwrite(item + ItemWord.next, NONE);
  store.overwrite(item + ItemWord.holder, holder);
  store.overwrite(item + ItemWord.arrival, version);
  store.save(link, holder + HolderWord.tail, holder + HolderWord.count, holder + HolderWord.version);
  store.overwrite(link, item);
  store.overwrite(holder + HolderWord.tail, item);
  store.overwrite(holder + HolderWord.count, store.read(holder + HolderWord.count) + 1);
  store.overwrite(holder + HolderWord.version, (version + 1) | 0);
  if (store.read(item + ItemWord.kind) !== 0) tally(store, holder, item, 1);
}

function unlink(store: Store, holder: number, item: number): void {
  const previous = store.read(item + ItemWord.previous);
  const next = store.read(item + ItemWord.next);
  const forward = previous === NONE ? holder + HolderWord.head : previous + ItemWord.next;
  const backward = next === NONE ? holder + HolderWord.tail : next + ItemWord.previous;
  store.save(forward, backward, holder + HolderWord.count, holder + HolderWord.version);
  store.overwrite(forward, next);
  store.overwrite(backward, previous);
  store.overwrite(holder + HolderWord.count, store.read(holder + HolderWord.count) - 1);
  store.overwrite(holder + HolderWord.version, (store.read(holder + HolderWord.version) + 1) | 0);
  if (store.read(item + ItemWord.kind) !== 0) tally(store, holder, item, -1);
}

/** Moves an item from one holder's list to the end of another's. */
export function moveItem(store: Store, item: number, from: number, to: number): void {
  unlink(store, from, item);
  append(store, to, item);
}

/** Takes an item out of the world for good. */
export function destroyItem(store: Store, item: number, holder: number): void {
  unlink(store, holder, item);
  store.write(item + ItemWord.holder, DESTROYED);
}

/** The item at a position of a holder's list, or `NONE`. */
export function nthItem(store: Store, holder: number, position: number): number {
  const fromTail = countOf(store, holder) - 1 - position;
  const backwards = fromTail < position;
  const link = backwards ? ItemWord.previous : ItemWord.next;
  let item = store.read(holder + (backwards ? HolderWord.tail : HolderWord.head));
  for (let steps = backwards ? fromTail : position; steps > 0 && item !== NONE; steps--) item = store.read(item + link);
  return item;
}

/** A holder's items, oldest first. */
export function itemsOf(store: Store, holder: number): number[] {
  const items: number[] = [];
  let item = store.read(holder + HolderWord.head);
  for (let left = countOf(store, holder); left > 0 && item !== NONE; left--) {
    items.push(item);
    item = store.read(item + ItemWord.next);
  }
  return items;
}

/** The last of a holder's items that bears a name (a text), or `NONE`. It may take the registry lock. */
export function lastNamed(store: Store, holder: number, name: number): number {
  if (name === NONE) return NONE;
  let item = store.read(holder + HolderWord.tail);
  const count = countOf(store, holder);
  for (let step = 0; step < count && item !== NONE; step++) {
    if (store.read(item + ItemWord.name) === name) return item;
    // Each time the walk has doubled, give the chain of namesakes as many steps: the shorter way wins.
    if (step >= SHORT_LIST && (step & (step - 1)) === 0) {
      const last = lastNamesake(store, holder, name, step);
      if (last !== undefined) return last;
    }
    item = store.read(item + ItemWord.previous);
  }
  return NONE;
}

/** The same answer from the chain of all items of that name, or undefined if that is longer than `steps`. */
function lastNamesake(store: Store, holder: number, name: number, steps: number): number | undefined {
  store.lockRegistry();
  // Versions wrap, so arrivals are compared by how long ago they were.
  const ageOf = (item: number): number =>
    (store.read(holder + HolderWord.version) - store.read(item + ItemWord.arrival)) >>> 0;
  let found = NONE;
  let item = store.read(name + TextWord.newestItem);
  for (let left = Math.min(steps, store.read(Header.items)); left > 0 && item !== NONE; left--) {
    if (store.read(item + ItemWord.holder) === holder && (found === NONE || ageOf(item) < ageOf(found))) found = item;
    item = store.read(item + ItemWord.namesake);
  }
  return item === NONE ? found : undefined;
}
