// Who owns which undo record, and how one is played back, also by another thread after its owner's death.
import { InputError } from '../errors.js';
import { currentThread, hasEnded } from '../sync/threads.js';
import { EntryWord, Header, type Layout, NONE, UNDO_ENTRY_WORDS, UNDO_RECORDS, UndoWord } from './layout.js';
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

/**
 * Restores every word that the record's unfinished command wrote, newest first. The record is emptied only at the end,
 * so a thread that dies in here leaves it fit to be played again.
 */
export function playBack(words: Int32Array, layout: Layout, record: number): void {
  const restore = (start: number, end: number): void => {
    for (let entry = end - EntryWord.size; entry >= start; entry -= EntryWord.size) {
      words[words[entry + EntryWord.address] as number] = words[entry + EntryWord.oldValue] as number;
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
 * once: one becomes the executor and the others return at once, for their locks will soon be free.
 */
export function reclaim(words: Int32Array, layout: Layout, locks: WorldLocks, deadThread: number): void {
  const record = recordOf(words, layout, deadThread);
  // A thread has its record before its first lock, and an executor frees the record after the last.
  if (record === NONE) return;
  const executor = Atomics.load(words, record + UndoWord.executor);
  if (executor !== 0 && !hasEnded(executor)) return;
  if (Atomics.compareExchange(words, record + UndoWord.executor, executor, currentThread()) !== executor) return;
  // An earlier executor may have finished, and a living thread taken the record, since it was found.
  if (Atomics.load(words, record + UndoWord.owner) === deadThread) {
    playBack(words, layout, record);
    Atomics.add(words, Header.shopMoves, 1);
    locks.releaseAllOf(deadThread);
    Atomics.store(words, record + UndoWord.owner, 0);
  }
  Atomics.store(words, record + UndoWord.executor, 0);
}
