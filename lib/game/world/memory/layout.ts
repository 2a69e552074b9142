// The world is one array of 32-bit words. A record is known by its address, the index of its first word, and address 0
// means "none". A field marked f64 is two words at an even address. Fields marked fixed never change once the record
// is counted in the header, so they are read without a lock. The enums are const so that offsets compile to literals.
import { LINE_WORDS } from '../../../sync/internal.js';
import { LIMITS } from './limits.js';

/**
 * The address that means "none". The first record's worth of words is unused, so a stray access through it is harmless.
 */
export const NONE = 0;
/** In place of an exit's destination: the end of an adventure. */
export const OUTSIDE = -1;
/** In place of an item's holder: a rule destroyed it. */
export const DESTROYED = -1;

/** The world's counters, at these addresses. All but `shopMoves` are guarded by the registry lock. */
export const enum Header {
  places = 16,
  people,
  items,
  /** The id of the next item that is made. */
  nextItemId,
  /** Where the next text goes. */
  textEnd,
  /** Raised atomically whenever a shop may have appeared or moved, so that threads know to look again. */
  shopMoves = 32,
  end = 48,
}

/**
 * How places, people and puzzles all begin: a list of items in order of arrival, guarded by the holder's lock. The list
 * is a ring through its holder, whose `head` and `tail` lie where an item's `next` and `previous` do.
 */
export const enum HolderWord {
  head,
  tail,
  count,
  /** Raised by every change to the list or to an item in it. */
  version,
  /** f64: the money that this holder brought into the world, such as what a chest paid out. */
  minted,
  /** Fixed: the index of its lock. */
  lock = 6,
  /** Fixed: a text. */
  name,
}

/**
 * A place. All its own fields are fixed. Those that a move reads come first, as an item's do: a large buffer tends to
 * start 16 bytes into a cache line, which puts a record's last four words in the next one.
 */
export const enum PlaceWord {
  /** Its exits are consecutive records. */
  firstExit = 8,
  exitCount,
  /** 1 if every exit can always be used and has a verb of its own. */
  hasPlainExits,
  /** 1 if any exit is FORCED. */
  hasForcedExits,
  id,
  description,
  kind,
  /** The head of a chain through `PuzzleWord.next`. */
  firstPuzzle,
  size,
}

/** A person, guarded by their own lock. */
export const enum PersonWord {
  /** f64 */
  money = 8,
  place = 10,
  /** Fixed. */
  kind,
  /** Fixed: a text. */
  description,
  /** One word for each item kind, counting the items of it that they carry; then one for each counter of the rules. */
  tallies,
}

/** A puzzle, guarded by its place's lock. Its list holds the reward until it is solved. */
export const enum PuzzleWord {
  solved = 8,
  /** Fixed, as are the rest. */
  place,
  next,
  /** The verb that it keeps shut: a text. */
  opens,
  /** Its id, question, answers, attempts and hint: a text, in JSON. */
  details,
  size = 16,
}

/** An item, guarded by its holder's lock. */
export const enum ItemWord {
  next,
  previous,
  holder,
  /** Fixed: 0 for an item of no kind. */
  kind,
  /** f64 */
  value,
  /** Fixed: a text. */
  name = 6,
  /** Fixed: a text, or minus the number that is its id. */
  id,
  /** Fixed: the next older item of the same name. */
  olderOfName,
  /** Fixed: a text. */
  description,
  /** Fixed: a text, in JSON. */
  aliases,
  /** Its holder's version when it arrived, which orders the items of a list without a walk. */
  arrival,
  size = 16,
}

/** An exit, all fixed. */
export const enum ExitWord {
  verb,
  /** A place, or `OUTSIDE`. */
  to,
  /** The key as it was written: a text. */
  key,
  /** The name of the item that the key stands for: a text. */
  keyName,
  size,
}

/** A text, followed by its UTF-16 code units. What bears it as a name is guarded by the registry lock. */
export const enum TextWord {
  length,
  /** The next text in its hash bucket. */
  next,
  place,
  person,
  /** The head of a chain through `ItemWord.olderOfName`. */
  newestItem,
  units,
}

/** The head of one thread's undo record. Its entries lie elsewhere, so that unused ones touch no page. */
export const enum UndoWord {
  /** The thread that it belongs to, claimed by compare-and-swap; 0 if free. */
  owner,
  /** The address after the last entry, in the thread's own entries or in the overflow; 0 between commands. */
  top,
  /** The thread that is rolling it back after its owner's death, claimed by compare-and-swap. */
  reclaimer,
  size = 16,
}

/** An entry of an undo record. */
export const enum EntryWord {
  address,
  oldValue,
  size,
}

/**
 * The one entry that undoes a whole move of an item: what the item and both lists were before. Entries are played back
 * from the end, where this has minus the item in the place of a plain entry's address.
 */
export const enum MoveWord {
  previous,
  next,
  arrival,
  from,
  fromCount,
  fromVersion,
  to,
  toTail,
  toCount,
  toVersion,
  minusItem,
  size = 12,
}

/** The entry that undoes a change of two sums of money. It has `TWO_SUMS` in the place of a plain entry's address. */
export const enum SumsWord {
  /** f64, as is `second`: the old amount. */
  first,
  second = 2,
  firstAt = 4,
  secondAt,
  mark,
  size = 8,
}

export const TWO_SUMS = -1;

/** Every worker thread and the main thread. */
export const UNDO_RECORDS = LIMITS.threads + 1;
export const UNDO_ENTRY_WORDS = 128 * EntryWord.size;
/** Enough for one command to move every item, and to let each react, twice over. */
const OVERFLOW_ENTRIES_PER_ITEM = 32;
const OVERFLOW_ENTRIES_AT_LEAST = 16_384;

/** How much of everything a world can hold. */
export interface Capacity {
  readonly places: number;
  readonly people: number;
  readonly items: number;
  readonly exits: number;
  readonly puzzles: number;
  readonly tallies: number;
  readonly texts: number;
  /** The code units of all texts together. */
  readonly textUnits: number;
}

/** The address at which each region starts. Those before `places` must start zeroed; records clear themselves. */
export interface Layout {
  readonly capacity: Capacity;
  readonly personSize: number;
  readonly bucketCount: number;
  readonly undoRecords: number;
  readonly buckets: number;
  readonly places: number;
  readonly people: number;
  readonly puzzles: number;
  readonly items: number;
  readonly exits: number;
  readonly texts: number;
  readonly undoEntries: number;
  readonly overflow: number;
  readonly end: number;
}

function roundUp(words: number, multiple: number): number {
  return Math.ceil(words / multiple) * multiple;
}

/** Lays the regions out one after another. */
export function planLayout(capacity: Capacity): Layout {
  let next: number = Header.end;
  const region = (words: number): number => {
    const start = next;
    next += roundUp(words, LINE_WORDS);
    return start;
  };
  // A spare cache line between people, against false sharing: each is written on every move, by a different thread.
  const personSize = roundUp(PersonWord.tallies + capacity.tallies, LINE_WORDS) + LINE_WORDS;
  const bucketCount = 2 ** Math.ceil(Math.log2(capacity.texts + 1));
  return {
    capacity,
    personSize,
    bucketCount,
    undoRecords: region(UNDO_RECORDS * UndoWord.size),
    buckets: region(bucketCount),
    places: region(capacity.places * PlaceWord.size),
    people: region(capacity.people * personSize),
    puzzles: region(capacity.puzzles * PuzzleWord.size),
    items: region(capacity.items * ItemWord.size),
    exits: region(capacity.exits * ExitWord.size),
    texts: region(capacity.texts * (TextWord.units + 1) + capacity.textUnits / 2),
    undoEntries: region(UNDO_RECORDS * UNDO_ENTRY_WORDS),
    overflow: region((capacity.items * OVERFLOW_ENTRIES_PER_ITEM + OVERFLOW_ENTRIES_AT_LEAST) * EntryWord.size),
    end: next,
  };
}

/** The address of the place with this index. */
export function placeAt(layout: Layout, index: number): number {
  return layout.places + index * PlaceWord.size;
}

/** The address of the person with this index. */
export function personAt(layout: Layout, index: number): number {
  return layout.people + index * layout.personSize;
}

/** The address of the puzzle with this index. */
export function puzzleAt(layout: Layout, index: number): number {
  return layout.puzzles + index * PuzzleWord.size;
}

/** The address of the item with this index. */
export function itemAt(layout: Layout, index: number): number {
  return layout.items + index * ItemWord.size;
}

/** Whether a link of a list leads to an item, and not to a holder. */
export function isItem(layout: Layout, link: number): boolean {
  return link >= layout.items;
}

/** Whether a holder is a person. */
export function isPerson(layout: Layout, holder: number): boolean {
  return holder >= layout.people && holder < layout.puzzles;
}

/**
 * Locks are numbered in the order in which they must be taken: places, people, and last the registry, which guards
 * the making of names and records, and the overflow of the undo records.
 */
export function registryLock({ capacity }: Layout): number {
  return capacity.places + capacity.people;
}
