/*
 * A recording is the shared memory that threads write a profile into. One lies in each thread table, so that every
 * thread that can reach a lock can reach it too, with no message. A game has one of its own. In Int32 words:
 *
 *   header     `Header`
 *   busy       a line for each slot of the thread table: the thread's id while it writes here, else 0
 *   named      tags of locks whose name some thread has written, so that the others need not
 *   hold log   `HoldLog`
 *   sections   entries of one kind each, which a thread claims in batches and then writes alone
 *
 * An entry counts once its first word is not 0, so a thread can be terminated anywhere. Pages cost memory only once they
 * are touched. A field marked f64 takes two words, and times are readings of `environment.now()`.
 */
import { LINE_WORDS, WORD_BYTES } from '../core/arena.js';
import { environment } from '../core/environment.js';
import { LIVE_THREADS, type ThreadTable } from '../core/thread-table.js';
import { HOLD_LOG_WORDS, HoldLog } from './hold-log.js';

export const enum Header {
  /** Tells this profile from all others. 0 while none runs. */
  serial,
  /** The thread that started the profile and has not yet read it, or 0. */
  starter,
  eventsPerThread,
  /** 1 if a thread's new events replace its oldest, once it has `eventsPerThread`. */
  keepsLatest,
  /** The key of a table whose locks the reader names itself, or 0. */
  knownKey,
  holdsAreSampled,
  droppedThreads,
  /** 1 if nobody will read blame or lines, so that waiters need not follow the hold log, nor anybody take a stack. */
  totalsOnly,
  /** 1 if a thread has been taken out of this profile, to play a game that has a profile or a clock of its own. */
  omitsGame,
  /** For each section, how many of its words are claimed. Apart from the words above, which are read all the time. */
  claimed = 16,
  size = 32,
}

/** One thread's use of one lock. */
export const enum Row {
  thread,
  key,
  /** In a table, the lock's index. Otherwise a `Part`. */
  index,
  /** Where the name's text is. 0 if this thread did not write it. */
  name,
  /** f64, as are the next three. */
  acquisitions = 4,
  contended = 6,
  waitMs = 8,
  holdMs = 10,
  /** f32, as is the next. */
  longestWaitMs = 12,
  longestHoldMs,
  gaveUp,
  /** How many acquisitions need no estimate of their hold. It wraps, and is then taken for too few. */
  timedHolds,
  size = 16,
}

/** What stands for the index of a lock that is in no table. */
export const enum Part {
  whole = -1,
  readSide = -2,
  /** All the locks for which there was no row. */
  others = -3,
}

/** Two sums that belong to a row and a tag. `Section` says what they are. */
export const enum Cell {
  row,
  tag,
  /** f64, as is the next. */
  count = 2,
  sumMs = 4,
  size = 6,
}

/** Tags that stand for a holder where waiting is not blamed on one. */
export const enum Cause {
  eventLoop = -1,
  handOver = -2,
  unknown = -3,
}

/** An entry of a thread's list of events. A `site` is where a stack's text is, or 0. */
export const enum Entry {
  row,
  /** An `EntryKind`, and for a wait its number of `share` entries, shifted by `KIND_BITS`. */
  kind,
  /** The line that waited or held. */
  site,
  /** Of a wait, one of its holders or 0; the others are the `share` entries before it. */
  holder,
  holderSite,
  /** Where its writer's `ThreadWord`s are. */
  writer,
  /** f64, as are the rest. */
  startMs = 6,
  endMs = 8,
  /** For how long `holder` held the lock. */
  heldMs = 10,
  /** Of a wait, its time for the event loop, or for hand-overs. */
  idleMs = 12,
  /** Counts the thread's entries. */
  order = 14,
  size = 16,
}

export const KIND_BITS = 4;

export const enum EntryKind {
  hold,
  /** A hold that was timed only from when somebody began to wait. */
  partialHold,
  blockingWait,
  asyncWait,
  /** One more holder of the wait that follows. */
  share,
  /** A hold by `holder` that only the waiter saw: of a whole lock or a write side, and of a read side. */
  observedHold,
  observedRead,
  /** The last moments of a hold, as its holder timed them after the release. They are no estimate. */
  observedTail,
}

/** A timed hold while it lasts. */
export const enum OpenHold {
  row,
  /** The lock's hash. */
  lock,
  site,
  /** How many holds it stands for in the sample. 0 if it is not in it. */
  weight,
  /** f64, as is the next. */
  startMs = 4,
  /** When the sample before it began. */
  sinceMs = 6,
  /** 1 if it would have been timed without the sample, and so stands for no others. */
  countsAlone = 8,
  size = 10,
}

/** A wait while it lasts. A reader finds its causes from the hold log, as the waiter will. */
export const enum OpenWait {
  row,
  /** The lock's hash. */
  lock,
  site,
  blocks,
  /** Where the hold log stood at its start. */
  position,
  /** Who was last seen in the lock, or 0; negative for a reader. */
  holder,
  /** f64, as are the next two. */
  startMs = 6,
  /** When that holder was first seen. */
  seenMs = 8,
  /** When the waiter last looked at the lock. */
  lookedMs = 10,
  isOwnerless = 12,
  size = 14,
}

export const enum ThreadWord {
  thread,
  /** In a game, its seat. */
  label,
  /** How many of `holds` are open. */
  holdCount,
  /** How many waits are going on for which `waits` had no room. */
  unshownWaits,
  /** f64, as are the next three. */
  droppedEvents = 4,
  droppedDetails = 6,
  /** The earliest start and the latest end of the dropped events. */
  droppedFromMs = 8,
  droppedUntilMs = 10,
  /** The `Row` of `Part.others`. */
  otherLocks = 16,
  /** `OpenHold`s, oldest first. */
  holds = 32,
  /** `OpenWait`s, with gaps. */
  waits = 272,
  waitsEnd = 440,
  size = 448,
}

export const enum Section {
  threads,
  /** Locks' names and stacks: a length, then UTF-16. */
  texts,
  /** `Entry`s. */
  events,
  /** `Cell`s, as are the next. The tag is a bucket, with the number and the sum of the waits in it. */
  waits,
  /** The same for holds. */
  holds,
  /** The tag is a holder or a `Cause`, with the number of waits that it had a part in, and its time. */
  blame,
  /** The tag is a holder's site. `sumMs` is the waiting known to be its, and `count` that estimated from a sample. */
  holderSites,
  /** The same for a waiter's site. */
  waiterSites,
  /** The tag is a holder, negative for a reader, and `sumMs` its longest hold that only a waiter saw. */
  observed,
  /** In place of a row, a site that released a lock; the tag is the site that had taken it. */
  releases,
  /** Has the rest of the recording. */
  rows,
}

/** Which events a profile keeps. */
export interface EventLimit {
  readonly eventsPerThread: number;
  readonly keepsLatest?: boolean;
  readonly totalsOnly?: boolean;
}

export const MOST_EVENTS = 2 ** 19;
const MOST_THREADS = 4096;
const MOST_CELLS = 2 ** 18;
const TEXT_WORDS = 2 ** 21;
export const NAMED_SLOTS = 2 ** 18;

export const BUSY_AT = Header.size;
export const NAMED_AT = BUSY_AT + LIVE_THREADS * LINE_WORDS;
const HOLD_LOG_AT = NAMED_AT + NAMED_SLOTS;

const CELL_WORDS = MOST_CELLS * Cell.size;
const SECTION_WORDS = [
  MOST_THREADS * ThreadWord.size,
  TEXT_WORDS,
  // The quarter more is for shares and observed holds.
  1.25 * MOST_EVENTS * Entry.size,
  CELL_WORDS,
  CELL_WORDS,
  CELL_WORDS,
  CELL_WORDS / 2,
  CELL_WORDS / 2,
  CELL_WORDS / 2,
  CELL_WORDS / 64,
];

export function hashOfLock(key: number, index: number): number {
  return Math.imul(Math.imul(key, 0x2c1b3c6d) + index, 0x9e3779b1);
}

function startOf(section: Section): number {
  return SECTION_WORDS.slice(0, section).reduce((sum, words) => sum + words, HOLD_LOG_AT + HOLD_LOG_WORDS);
}

const SECTION_STARTS = Array.from({ length: Section.rows + 1 }, (_, section) => startOf(section));

/** A writer never blocks, so one that takes longer than this has died unnoticed, or is stopped in a debugger. */
const LONGEST_WRITE_MS = 1000;

export class Recording {
  readonly words: Int32Array<SharedArrayBuffer>;
  readonly numbers: Float64Array;
  readonly floats: Float32Array;
  readonly log: HoldLog;
  readonly #units: Uint16Array;

  constructor(words: Int32Array<SharedArrayBuffer>) {
    const { buffer, byteOffset, length } = words;
    this.words = words;
    this.numbers = new Float64Array(buffer, byteOffset, length / 2);
    this.floats = new Float32Array(buffer, byteOffset, length);
    this.#units = new Uint16Array(buffer, byteOffset, length * 2);
    this.log = new HoldLog(words.subarray(HOLD_LOG_AT, HOLD_LOG_AT + HOLD_LOG_WORDS));
  }

  /** A recording in a buffer of its own. */
  static create(rows: number): Recording {
    const length = startOf(Section.rows) + rows * Row.size;
    return new Recording(new Int32Array(new SharedArrayBuffer(length * WORD_BYTES)));
  }

  /** How many threads have written here. */
  get threadCount(): number {
    return this.word(Header.claimed + Section.threads) / ThreadWord.size;
  }

  word(at: number): number {
    return this.words[at] as number;
  }

  number(at: number): number {
    return this.numbers[at >> 1] as number;
  }

  setNumber(at: number, value: number): void {
    this.numbers[at >> 1] = value;
  }

  add(at: number, amount: number): void {
    (this.numbers[at >> 1] as number) += amount;
  }

  /** Where `length` zeroed words of a section begin, or 0 if it is full. */
  claim(section: Section, length: number): number {
    const start = SECTION_STARTS[section] as number;
    const room = this.#endOf(section) - start - length;
    // Looking first keeps the counter from growing without end.
    if (this.word(Header.claimed + section) > room) return 0;
    const claimed = Atomics.add(this.words, Header.claimed + section, length);
    return claimed > room ? 0 : start + claimed;
  }

  /** Stores a text, and gives where it is, or 0 if there is no room. */
  addText(text: string): number {
    const at = this.claim(Section.texts, 1 + Math.ceil(text.length / 2));
    if (at === 0) return 0;
    this.words[at] = text.length;
    for (let unit = 0; unit < text.length; unit++) this.#units[(at + 1) * 2 + unit] = text.charCodeAt(unit);
    return at;
  }

  textAt(at: number): string {
    const first = (at + 1) * 2;
    return String.fromCharCode(...this.#units.subarray(first, first + this.word(at)));
  }

  /** Where a thread's `ThreadWord`s are. Each copy of the library that it runs has its own. */
  recordsOf(thread: number): number[] {
    const records: number[] = [];
    this.forEach(Section.threads, ThreadWord.size, (at) => {
      if (this.words[at + ThreadWord.thread] === thread) records.push(at);
    });
    return records;
  }

  /** Visits the entries of a section, which are `size` words each. */
  forEach(section: Section, size: number, visit: (at: number) => void): void {
    const last = this.#claimedEndOf(section) - size;
    for (let at = SECTION_STARTS[section] as number; at <= last; at += size) if (this.words[at] !== 0) visit(at);
  }

  /** Clears what the last profile left, and lets threads write. */
  open(
    threads: ThreadTable,
    { eventsPerThread, keepsLatest = false, totalsOnly = false }: EventLimit,
    knownKey = 0,
  ): void {
    this.close(threads);
    for (const [section, start] of SECTION_STARTS.entries()) this.words.fill(0, start, this.#claimedEndOf(section));
    this.words.fill(0, Header.eventsPerThread, Header.size);
    this.words[Header.eventsPerThread] = eventsPerThread;
    this.words[Header.keepsLatest] = Number(keepsLatest);
    this.words[Header.totalsOnly] = Number(totalsOnly);
    this.words[Header.knownKey] = knownKey;
    this.log.forgetWaiters();
    Atomics.store(this.words, Header.serial, threads.newKey());
  }

  /**
   * Stops the writing, and waits for the writes that have begun. Writers raise `busy` without a fence, which would cost
   * more than all else that they do. So one may slip through here, but not also through the second look in `open`.
   */
  close(threads: ThreadTable): void {
    Atomics.store(this.words, Header.serial, 0);
    const deadlineMs = Date.now() + LONGEST_WRITE_MS;
    for (let slot = 0; slot < threads.used; slot++) {
      const at = BUSY_AT + slot * LINE_WORDS;
      for (let writer = Atomics.load(this.words, at); writer !== 0; writer = Atomics.load(this.words, at)) {
        if (environment.hasEnded(writer, threads, true)) break;
        if (Atomics.wait(this.words, at, writer, 0.05) === 'timed-out' && Date.now() > deadlineMs) break;
      }
    }
  }

  #endOf(section: Section): number {
    return SECTION_STARTS[section + 1] ?? this.words.length;
  }

  #claimedEndOf(section: Section): number {
    const claimed = Atomics.load(this.words, Header.claimed + section);
    return Math.min((SECTION_STARTS[section] as number) + claimed, this.#endOf(section));
  }
}
