// The one list of items that every holder has. The caller holds the locks of the holders concerned. Every walk is
// bounded by a count, so that a list which races under lock `none` have tangled can't hang a thread.
import {
  DESTROYED,
  Header,
  HolderWord,
  ItemWord,
  isItem,
  isPerson,
  MoveWord,
  NONE,
  PersonWord,
  TextWord,
} from './layout.js';
import type { Store } from './store.js';

/** Up to this length a list is simply searched; a longer one is worth the registry lock. */
const SHORT_LIST = 64;

/** Gives a holder whose record is new, and cleared, its empty list. */
export function startList(store: Store, holder: number): void {
  store.overwrite(holder + HolderWord.head, holder);
  store.overwrite(holder + HolderWord.tail, holder);
}

/** How many items a holder has. */
export function countOf(store: Store, holder: number): number {
  return Math.max(0, Math.min(store.words[holder + HolderWord.count] as number, store.layout.capacity.items));
}

/** How many items of a kind a person has. */
export function countOfKind(store: Store, person: number, kind: number): number {
  return store.read(person + PersonWord.tallies + kind);
}

function tally(store: Store, holder: number, kind: number, change: number): void {
  if (kind !== 0 && isPerson(store.layout, holder)) store.add(holder + PersonWord.tallies + kind, change);
}

/** Puts an item that is in no list at the end of a holder's. */
export function append(store: Store, holder: number, item: number): void {
  const tail = store.read(holder + HolderWord.tail);
  const version = store.read(holder + HolderWord.version);
  const link = tail + ItemWord.next;
  store.save(item + ItemWord.previous, item + ItemWord.next, item + ItemWord.holder, item + ItemWord.arrival);
  store.overwrite(item + ItemWord.previous, tail);
  store.overwrite(item + ItemWord.next, holder);
  store.overwrite(item + ItemWord.holder, holder);
  store.overwrite(item + ItemWord.arrival, version);
  store.save(link, holder + HolderWord.tail, holder + HolderWord.count, holder + HolderWord.version);
  store.overwrite(link, item);
  store.overwrite(holder + HolderWord.tail, item);
  store.overwrite(holder + HolderWord.count, store.read(holder + HolderWord.count) + 1);
  store.overwrite(holder + HolderWord.version, (version + 1) | 0);
  tally(store, holder, store.read(item + ItemWord.kind), 1);
}

/** Takes an item out of the world for good. */
export function destroyItem(store: Store, item: number, holder: number): void {
  const previous = store.read(item + ItemWord.previous);
  const next = store.read(item + ItemWord.next);
  const forward = previous + ItemWord.next;
  const backward = next + ItemWord.previous;
  store.save(forward, backward, holder + HolderWord.count, holder + HolderWord.version);
  store.overwrite(forward, next);
  store.overwrite(backward, previous);
  store.overwrite(holder + HolderWord.count, store.read(holder + HolderWord.count) - 1);
  store.overwrite(holder + HolderWord.version, (store.read(holder + HolderWord.version) + 1) | 0);
  tally(store, holder, store.read(item + ItemWord.kind), -1);
  store.write(item + ItemWord.holder, DESTROYED);
}

/**
 * Moves an item from one holder's list to the end of another's, or of the same. Nearly every move of a robot does this, so
 * it is one function on the bare words, with one undo entry.
 */
export function moveItem(store: Store, item: number, from: number, to: number): void {
  if (store.top + MoveWord.size > store.limit) store.overflow();
  const { words, top: entry } = store;
  const previous = words[item + ItemWord.previous] as number;
  const next = words[item + ItemWord.next] as number;
  const fromCount = words[from + HolderWord.count] as number;
  const fromVersion = words[from + HolderWord.version] as number;
  let tail = words[to + HolderWord.tail] as number;
  let toCount = words[to + HolderWord.count] as number;
  let toVersion = words[to + HolderWord.version] as number;
  words[entry + MoveWord.previous] = previous;
  words[entry + MoveWord.next] = next;
  words[entry + MoveWord.arrival] = words[item + ItemWord.arrival] as number;
  words[entry + MoveWord.from] = from;
  words[entry + MoveWord.fromCount] = fromCount;
  words[entry + MoveWord.fromVersion] = fromVersion;
  words[entry + MoveWord.to] = to;
  words[entry + MoveWord.toTail] = tail;
  words[entry + MoveWord.toCount] = toCount;
  words[entry + MoveWord.toVersion] = toVersion;
  words[entry + MoveWord.minusItem] = 0 - item;
  store.top = words[store.topAt] = entry + MoveWord.size;

  words[previous + ItemWord.next] = next;
  words[next + ItemWord.previous] = previous;
  words[from + HolderWord.count] = fromCount - 1;
  words[from + HolderWord.version] = fromVersion + 1;
  if (from === to) {
    // It goes to the end of the list that it has just left.
    tail = words[to + HolderWord.tail] as number;
    toCount--;
    toVersion++;
  }

  words[item + ItemWord.previous] = tail;
  words[item + ItemWord.next] = to;
  words[item + ItemWord.holder] = to;
  words[item + ItemWord.arrival] = toVersion;
  words[tail + ItemWord.next] = item;
  words[to + HolderWord.tail] = item;
  words[to + HolderWord.count] = toCount + 1;
  words[to + HolderWord.version] = toVersion + 1;

  const kind = words[item + ItemWord.kind] as number;
  if (kind === 0) return;
  tally(store, from, kind, -1);
  tally(store, to, kind, 1);
}

/** The item at a position of a list of `count` items, or `NONE`. */
export function nthItem({ words, layout }: Store, holder: number, position: number, count: number): number {
  let link = holder;
  if (2 * position < count) for (let left = position; left >= 0; left--) link = words[link + ItemWord.next] as number;
  else for (let left = count - position; left > 0; left--) link = words[link + ItemWord.previous] as number;
  return isItem(layout, link) ? link : NONE;
}

/** A holder's items, oldest first. */
export function itemsOf(store: Store, holder: number): number[] {
  const items: number[] = [];
  let item = store.read(holder + HolderWord.head);
  for (let left = countOf(store, holder); left > 0 && isItem(store.layout, item); left--) {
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
  for (let step = 0; step < count && isItem(store.layout, item); step++) {
    if (store.read(item + ItemWord.name) === name) return item;
    // Each time the walk has doubled, try as many steps along the chain of same-named items, which may be shorter.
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
    item = store.read(item + ItemWord.olderOfName);
  }
  return item === NONE ? found : undefined;
}
