/*
 * A recording is the shared memory that threads write a profile into. One lies in each thread table, so that every
 * thread that can reach a lock can reach it too, with no message. A game has one of its own. In Int32 words:
 *
 *   header     `Header`
 *   busy       a line for each slot of the thread table: the thread's id while it writes here, else 0
 *   named      tags of locks whose name some thread has written, so that the others need not
 *   sightings  see profile-sightings.ts
 *   shelves    entries of one kind each, which a thread claims in batches and then writes alone
 *
 * An entry counts once its first word is not 0, so a thread can be terminated anywhere. Pages cost memory only once they
 * are touched. A field marked f64 takes two words, and times are readings of `environment.now()`.
 */
import { LINE_WORDS, WORD_BYTES } from './arena.js';
import { environment } from './environment.js';
import { SIGHTING_WORDS } from './profile-sightings.js';
import { LIVE_THREADS, type ThreadTable } from './thread-table.js';

export const enum Header {
  /** Tells this profile from all others. 0 while none runs. */
  serial,
  /** The thread that started the profile and has not yet read it, or 0. */
  starter,
  eventsPerThread,
  /** The key of a table whose locks the reader names itself, or 0. */
  knownKey,
  holdsAreSampled,
  droppedThreads,
  /** For each shelf, how many of its words are claimed. Apart from the words above, which are read all the time. */
  claimed = 16,
  size = 32,
}

/** One thread's use of one lock. */
export const enum Row {
  thread,
  key,
  /** In a table, the lock's index. Otherwise a `Part`. */
  index,
  /** Where the name is: its length, then UTF-16. 0 if this thread did not write it. */
  name,
  /** f64, as are the next three. */
  acquisitions = 4,
  contended = 6,
  waitMs = 8,
  holdMs = 10,
  /** f32, as is the next. */
  longestWaitMs = 12,
  longestHoldMs,
  /** f64. */
  gaveUp,
  size = 16,
}

/** What stands for the index of a lock that is in no table. */
export const enum Part {
  whole = -1,
  readSide = -2,
  /** All the locks for which there was no row. */
  others = -3,
}

/** A sum of some of a row's durations: those in one bucket, or those spent waiting for one holder. */
export const enum Cell {
  row,
  /** The bucket, or the holder. */
  tag,
  /** f64, as is the next. */
  count = 2,
  sumMs = 4,
  size = 6,
}

/** A wait or a hold, as an event or while it lasts. */
export const enum Span {
  row,
  /** Of a wait: the holder, or 0. Of a hold: minus the number of holds that it stands for. */
  tag,
  /** f64, as is the next. */
  startMs = 2,
  /** In an event, the end. In an open wait, how far it is blamed. In an open hold, when the sample before it began. */
  markMs = 4,
  size = 6,
}

export const enum ThreadWord {
  thread,
  /** In a game, its seat. */
  label,
  /** How many of `holds` are open. */
  holdCount,
  /** f64, as is the next. */
  droppedEvents = 4,
  droppedDetails = 6,
  /** The `Row` of `Part.others`. */
  otherLocks = 16,
  /** The `Span`s of the timed holds that are open, oldest first. */
  holds = 32,
  /** The `Span`s of the waits that are open, with gaps. */
  waits = 176,
  waitsEnd = 248,
  size = 256,
}

export const enum Shelf {
  threads,
  names,
  events,
  waits,
  holds,
  blame,
  /** Has the rest of the recording. */
  rows,
}

export const MOST_EVENTS = 2 ** 19;
const MOST_THREADS = 4096;
const MOST_CELLS = 2 ** 18;
const NAME_WORDS = 2 ** 21;
export const NAMED_SLOTS = 2 ** 18;

export const BUSY_AT = Header.size;
export const NAMED_AT = BUSY_AT + LIVE_THREADS * LINE_WORDS;
export const SIGHTINGS_AT = NAMED_AT + NAMED_SLOTS;

const CELL_WORDS = MOST_CELLS * Cell.size;
const SHELF_WORDS = [
  MOST_THREADS * ThreadWord.size,
  NAME_WORDS,
  MOST_EVENTS * Span.size,
  CELL_WORDS,
  CELL_WORDS,
  CELL_WORDS,
];

function startOf(shelf: Shelf): number {
  return SHELF_WORDS.slice(0, shelf).reduce((sum, words) => sum + words, SIGHTINGS_AT + SIGHTING_WORDS);
}

const SHELF_STARTS = Array.from({ length: Shelf.rows + 1 }, (_, shelf) => startOf(shelf));

/** A writer never blocks, so one that takes longer than this has died unnoticed, or is stopped in a debugger. */
const LONGEST_WRITE_MS = 1000;

export class Recording {
  readonly words: Int32Array<SharedArrayBuffer>;
  readonly numbers: Float64Array;
  readonly floats: Float32Array;
  readonly units: Uint16Array;

  constructor(words: Int32Array<SharedArrayBuffer>) {
    const { buffer, byteOffset, length } = words;
    this.words = words;
    this.numbers = new Float64Array(buffer, byteOffset, length / 2);
    this.floats = new Float32Array(buffer, byteOffset, length);
    this.units = new Uint16Array(buffer, byteOffset, length * 2);
  }

  /** A recording in a buffer of its own. */
  static create(rows: number): Recording {
    const length = startOf(Shelf.rows) + rows * Row.size;
    return new Recording(new Int32Array(new SharedArrayBuffer(length * WORD_BYTES)));
  }

  /** How many threads have written here. */
  get threadCount(): number {
    return this.word(Header.claimed + Shelf.threads) / ThreadWord.size;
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

  /** Where `length` zeroed words of a shelf begin, or 0 if it is full. */
  claim(shelf: Shelf, length: number): number {
    const start = SHELF_STARTS[shelf] as number;
    const room = this.#endOf(shelf) - start - length;
    // Looking first keeps the counter from growing without end.
    if (this.word(Header.claimed + shelf) > room) return 0;
    const claimed = Atomics.add(this.words, Header.claimed + shelf, length);
    return claimed > room ? 0 : start + claimed;
  }

  /** Visits the entries of a shelf, which are `size` words each. */
  forEach(shelf: Shelf, size: number, visit: (at: number) => void): void {
    const last = this.#claimedEndOf(shelf) - size;
    for (let at = SHELF_STARTS[shelf] as number; at <= last; at += size) if (this.words[at] !== 0) visit(at);
  }

  /** Clears what the last profile left, and lets threads write. */
  open(threads: ThreadTable, eventsPerThread: number, knownKey = 0): void {
    this.close(threads);
    for (const [shelf, start] of SHELF_STARTS.entries()) this.words.fill(0, start, this.#claimedEndOf(shelf));
    this.words.fill(0, Header.eventsPerThread, Header.size);
    this.words[Header.eventsPerThread] = eventsPerThread;
    this.words[Header.knownKey] = knownKey;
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

  #endOf(shelf: Shelf): number {
    return SHELF_STARTS[shelf + 1] ?? this.words.length;
  }

  #claimedEndOf(shelf: Shelf): number {
    const claimed = Atomics.load(this.words, Header.claimed + shelf);
    return Math.min((SHELF_STARTS[shelf] as number) + claimed, this.#endOf(shelf));
  }
}
