// Who owns which undo record, and how one is rolled back, also by another thread after its owner's death.
import { InputError } from '../../../errors.js';
import { currentThread, hasEnded } from '../../../sync/internal.js';
import {
  EntryWord,
  Header,
  HolderWord,
  ItemWord,
  type Layout,
  MoveWord,
  NONE,
  SumsWord,
  TWO_SUMS,
  UNDO_ENTRY_WORDS,
  UNDO_RECORDS,
  UndoWord,
} from './layout.js';
import { LIMITS } from './limits.js';
import type { WorldLocks } from './locks.js';

/** The address of an undo record's own entries. */
export function entriesOf(layout: Layout, record: number): number {
  return layout.undoEntries + ((record - layout.undoRecords) / UndoWord.size) * UNDO_ENTRY_WORDS;
}

function findRecord(layout: Layout, matches: (record: number) => boolean): number {
  for (let index = 0; index < UNDO_RECORDS; index++) {
    const record = layout.undoRecords + index * UndoWord.size;
    if (matches(record)) return record;
  }
  return NONE;
}

function recordOf(words: Int32Array, layout: Layout, thread: number): number {
  return findRecord(layout, (record) => words[record + UndoWord.owner] === thread);
}

/** This thread's undo record: the one that it has already, a free one, or one that an ended thread left behind. */
export function claimRecord(words: Int32Array, layout: Layout, locks: WorldLocks): number {
  const self = currentThread();
  const claim = (record: number): boolean => Atomics.compareExchange(words, record + UndoWord.owner, 0, self) === 0;
  const inherit = (record: number): boolean => {
    const owner = Atomics.load(words, record + UndoWord.owner);
    if (owner !== 0 && hasEnded(owner)) reclaim(words, layout, locks, owner);
    return claim(record);
  };
  const record = recordOf(words, layout, self) || findRecord(layout, claim) || findRecord(layout, inherit);
  if (record === NONE) throw new InputError('ERR_LIMIT', `at most ${LIMITS.threads} worker threads can share a world`);
  return record;
}

/** Puts a moved item back. It reads only the entry, so it is right however much of the move, or of itself, was done. */
function undoMove(words: Int32Array, entry: number): void {
  const old = (word: MoveWord): number => words[entry + word] as number;
  const [item, from, to] = [-old(MoveWord.minusItem), old(MoveWord.from), old(MoveWord.to)];
  const [previous, next, tail] = [old(MoveWord.previous), old(MoveWord.next), old(MoveWord.toTail)];

  words[tail + ItemWord.next] = to;
  words[to + HolderWord.tail] = tail;
  words[to + HolderWord.count] = old(MoveWord.toCount);
  words[to + HolderWord.version] = old(MoveWord.toVersion);

  words[previous + ItemWord.next] = item;
  words[next + ItemWord.previous] = item;
  words[from + HolderWord.count] = old(MoveWord.fromCount);
  words[from + HolderWord.version] = old(MoveWord.fromVersion);

  words[item + ItemWord.previous] = previous;
  words[item + ItemWord.next] = next;
  words[item + ItemWord.holder] = from;
  words[item + ItemWord.arrival] = old(MoveWord.arrival);
}

/** Puts two sums of money back, word by word. */
function undoSums(words: Int32Array, entry: number): void {
  const restore = (old: SumsWord, addressAt: SumsWord): void => {
    const address = words[entry + addressAt] as number;
    words[address] = words[entry + old] as number;
    words[address + 1] = words[entry + old + 1] as number;
  };
  restore(SumsWord.first, SumsWord.firstAt);
  restore(SumsWord.second, SumsWord.secondAt);
}

/**
 * Restores every word that the record's unfinished command wrote, newest first. The record is emptied only at the end,
 * so a thread that dies in here leaves it in a state to be rolled back again.
 */
export function playBack(words: Int32Array, layout: Layout, record: number): void {
  const restore = (start: number, end: number): void => {
    for (let entry = end; entry > start; ) {
      const address = words[entry - EntryWord.size + EntryWord.address] as number;
      entry -= address >= 0 ? EntryWord.size : address === TWO_SUMS ? SumsWord.size : MoveWord.size;
      if (address >= 0) words[address] = words[entry + EntryWord.oldValue] as number;
      else if (address === TWO_SUMS) undoSums(words, entry);
      else undoMove(words, entry);
    }
  };
  const top = words[record + UndoWord.top] as number;
  const entries = entriesOf(layout, record);
  restore(layout.overflow, top);
  restore(entries, Math.min(top, entries + UNDO_ENTRY_WORDS));
  words[record + UndoWord.top] = 0;
}

/**
 * Undoes what an ended thread left half done, and only then frees its locks. Any thread may call this, and several at
 * once: one becomes the reclaimer and the others return at once, for their locks will soon be free.
 */
export function reclaim(words: Int32Array, layout: Layout, locks: WorldLocks, deadThread: number): void {
  const record = recordOf(words, layout, deadThread);
  // A thread has its record before its first lock, and a reclaimer frees the record after the last.
  if (record === NONE) return;
  const reclaimer = Atomics.load(words, record + UndoWord.reclaimer);
  if (reclaimer !== 0 && !hasEnded(reclaimer)) return;
  if (Atomics.compareExchange(words, record + UndoWord.reclaimer, reclaimer, currentThread()) !== reclaimer) return;
  // An earlier reclaimer may have finished, and a living thread taken the record, since it was found.
  if (Atomics.load(words, record + UndoWord.owner) === deadThread) {
    playBack(words, layout, record);
    Atomics.add(words, Header.shopMoves, 1);
    locks.releaseAllOf(deadThread);
    Atomics.store(words, record + UndoWord.owner, 0);
  }
  Atomics.store(words, record + UndoWord.reclaimer, 0);
}
