// One thread's writing into a recording. No other thread writes its entries, so plain stores do.
import { LINE_WORDS } from './arena.js';
import { environment } from './environment.js';
import { THIS_THREAD } from './home.js';
import {
  BUSY_AT,
  Cell,
  Header,
  NAMED_AT,
  NAMED_SLOTS,
  Part,
  type Recording,
  Row,
  Shelf,
  Span,
  ThreadWord,
} from './profile-memory.js';
import { HoldSampler } from './profile-sampler.js';
import { BUCKETS, bucketOf } from './profile-spread.js';
import type { ThreadTable } from './thread-table.js';

/** What is profiled: one lock, whose index is 0, or a table of them. */
export interface Subject {
  /** For a table, how many locks it has. Otherwise a `Part`. */
  readonly extent: number;
  /** Whether nobody owns it, so that it has no holds. */
  readonly isOwnerless?: boolean;
  /** A number that is the same for it in every thread. */
  keyOf(): number;
  nameOf(index: number): string;
  /** The thread that holds a lock alone, or 0. */
  holderOf(index: number): number;
}

/** What a thread keeps for itself about a subject. */
export interface Tally {
  /** Each lock's row, or 0 before its first use. */
  readonly rows: Int32Array;
  readonly sampler: HoldSampler;
}

/** How many entries a thread claims at once. They fill whole cache lines. */
const BATCH = 32;
const LONGEST_NAME = 200;
const MOST_OPEN_HOLDS = (ThreadWord.waits - ThreadWord.holds) / Span.size;

export function hashOfLock(key: number, index: number): number {
  return Math.imul(Math.imul(key, 0x2c1b3c6d) + index, 0x9e3779b1);
}

export class Recorder {
  readonly recording: Recording;
  /** The profile that the fields below belong to. */
  serial = 0;
  /** How many timed holds are open. */
  holdCount = 0;
  readonly #words: Int32Array;
  readonly #busyAt: number;
  readonly #label: number;
  /** This thread's entry on the shelf of threads, or 0 if there was no room. */
  #thread = 0;
  #eventsLeft = 0;
  #isOutOfRows = false;
  /** For each shelf, the next entry of this thread's batch, and how many are left. */
  readonly #next = new Int32Array(Shelf.rows + 1);
  readonly #left = new Int32Array(Shelf.rows + 1);
  readonly #tallies = new Map<number, Tally>();
  readonly #waitCells = new Map<number, number>();
  readonly #holdCells = new Map<number, number>();
  readonly #blameCells = new Map<number, Map<number, number>>();

  constructor(recording: Recording, threads: ThreadTable, label = 0) {
    this.recording = recording;
    this.#words = recording.words;
    // Threads that the table had no room for share the first slot's flag.
    this.#busyAt = BUSY_AT + Math.max(0, threads.slotOf(THIS_THREAD)) * LINE_WORDS;
    this.#label = label;
  }

  /** True if a profile is running. Only then may the other methods be called, and `leave` must follow. */
  enter(): boolean {
    const words = this.#words;
    words[this.#busyAt] = THIS_THREAD;
    if (words[Header.serial] !== this.serial) this.join();
    if (this.#thread !== 0) return true;
    this.leave();
    return false;
  }

  leave(): void {
    this.#words[this.#busyAt] = 0;
  }

  /** Keeps a new recorder out of the running profile until `join`. */
  standAside(): void {
    this.serial = this.#words[Header.serial] as number;
  }

  /** Starts afresh, in the profile that is now running, if one is. */
  join(): void {
    const words = this.#words;
    const serial = words[Header.serial] as number;
    this.serial = serial;
    this.holdCount = 0;
    this.#isOutOfRows = false;
    this.#left.fill(0);
    for (const map of [this.#tallies, this.#waitCells, this.#holdCells, this.#blameCells]) map.clear();
    this.#thread = serial && this.recording.claim(Shelf.threads, ThreadWord.size);
    if (this.#thread === 0) {
      if (serial !== 0) Atomics.add(words, Header.droppedThreads, 1);
      return;
    }
    this.#eventsLeft = words[Header.eventsPerThread] as number;
    words[this.#thread + ThreadWord.otherLocks + Row.index] = Part.others;
    words[this.#thread + ThreadWord.otherLocks + Row.thread] = THIS_THREAD;
    words[this.#thread + ThreadWord.label] = this.#label;
    words[this.#thread + ThreadWord.thread] = THIS_THREAD;
  }

  /** Objects for one lock come and go, as in a pool's tasks, so tallies are kept by key. */
  tallyOf(key: number, extent: number): Tally {
    const id = key * 2 + Number(extent === Part.readSide);
    let tally = this.#tallies.get(id);
    if (tally === undefined || tally.rows.length < extent) {
      tally = { rows: new Int32Array(Math.max(1, extent)), sampler: new HoldSampler() };
      if (!this.#isOutOfRows) this.#tallies.set(id, tally);
    }
    return tally;
  }

  addRow(subject: Subject, key: number, index: number): number {
    const words = this.#words;
    const row = this.#take(Shelf.rows, Row.size);
    this.#isOutOfRows = row === 0;
    if (row === 0) return this.#thread + ThreadWord.otherLocks;
    const { extent } = subject;
    const part = extent < 0 ? extent : index;
    words[row + Row.key] = key;
    words[row + Row.index] = part;
    words[row + Row.thread] = THIS_THREAD;
    if (key === words[Header.knownKey]) return row;
    const slot = NAMED_AT + ((hashOfLock(key, 0) + part) & (NAMED_SLOTS - 1));
    const tag = hashOfLock(key, part) ^ this.serial;
    if (words[slot] === tag) return row;
    words[row + Row.name] = this.#addName(subject.nameOf(index).slice(0, LONGEST_NAME));
    words[slot] = tag;
    return row;
  }

  /** Starts to time a hold that stands for `weight` of them, all since `sinceMs`. */
  openHold(row: number, weight: number, startMs: number, sinceMs: number): void {
    const isFull = this.holdCount === MOST_OPEN_HOLDS;
    if (isFull) this.noteSampling();
    else {
      this.#writeSpan(this.#holdAt(this.holdCount), row, -weight, startMs, sinceMs);
      this.#words[this.#thread + ThreadWord.holdCount] = ++this.holdCount;
    }
  }

  noteSampling(): void {
    if (this.#words[Header.holdsAreSampled] === 0) this.#words[Header.holdsAreSampled] = 1;
  }

  /** Ends the latest timed hold of a lock, if there is one. */
  closeHold(row: number): void {
    const { recording } = this;
    const words = this.#words;
    const last = this.#holdAt(this.holdCount - 1);
    let at = last;
    for (; words[at + Span.row] !== row; at -= Span.size) if (at <= this.#holdAt(0)) return;
    const endMs = environment.now();
    const weight = -recording.word(at + Span.tag);
    const startMs = recording.number(at + Span.startMs);
    const ms = endMs - startMs;
    // A sample during which the thread lost its core must not stand for more time than has passed.
    recording.add(row + Row.holdMs, Math.min(ms * weight, endMs - recording.number(at + Span.markMs)));
    if (at < last) words.copyWithin(at, at + Span.size, last + Span.size);
    words[this.#thread + ThreadWord.holdCount] = --this.holdCount;
    this.#raise(row + Row.longestHoldMs, ms);
    this.#addToBucket(Shelf.holds, this.#holdCells, row, ms, weight);
    this.#addEvent(row, -weight, startMs, endMs);
  }

  /** Shows a wait to readers while it lasts. Gives its `Span`, or 0 if many of this thread's tasks are waiting. */
  openWait(row: number, holder: number, startMs: number): number {
    for (let at = this.#thread + ThreadWord.waits; at < this.#thread + ThreadWord.waitsEnd; at += Span.size) {
      if (this.#words[at + Span.row] !== 0) continue;
      this.#writeSpan(at, row, holder, startMs, startMs);
      return at;
    }
    return 0;
  }

  addWait(row: number, holder: number, startMs: number, endMs: number): void {
    const ms = endMs - startMs;
    this.recording.add(row + Row.waitMs, ms);
    this.#raise(row + Row.longestWaitMs, ms);
    this.#addToBucket(Shelf.waits, this.#waitCells, row, ms, 1);
    this.#addEvent(row, holder, startMs, endMs);
  }

  addBlame(row: number, holder: number, waits: number, ms: number): void {
    let cells = this.#blameCells.get(holder);
    if (cells === undefined) {
      cells = new Map();
      this.#blameCells.set(holder, cells);
    }
    this.#addToCell(cells.get(row) ?? this.#addCell(Shelf.blame, cells, row, row, holder), waits, ms);
  }

  /** A zeroed entry, or 0 if the shelf is full. */
  #take(shelf: Shelf, size: number): number {
    if (this.#left[shelf] === 0) {
      this.#next[shelf] = this.recording.claim(shelf, BATCH * size);
      if (this.#next[shelf] === 0) return 0;
      this.#left[shelf] = BATCH;
    }
    const at = this.#next[shelf] as number;
    this.#next[shelf] = at + size;
    (this.#left[shelf] as number)--;
    return at;
  }

  #addName(name: string): number {
    const at = this.recording.claim(Shelf.names, 1 + Math.ceil(name.length / 2));
    if (at === 0) return 0;
    this.#words[at] = name.length;
    for (let unit = 0; unit < name.length; unit++) this.recording.units[(at + 1) * 2 + unit] = name.charCodeAt(unit);
    return at;
  }

  #holdAt(depth: number): number {
    return this.#thread + ThreadWord.holds + depth * Span.size;
  }

  #raise(at: number, ms: number): void {
    const { floats } = this.recording;
    if (ms > (floats[at] as number)) floats[at] = ms;
  }

  #writeSpan(at: number, row: number, tag: number, startMs: number, markMs: number): void {
    this.recording.setNumber(at + Span.startMs, startMs);
    this.recording.setNumber(at + Span.markMs, markMs);
    this.#words[at + Span.tag] = tag;
    this.#words[at + Span.row] = row;
  }

  #addEvent(row: number, tag: number, startMs: number, endMs: number): void {
    const at = this.#eventsLeft > 0 ? this.#take(Shelf.events, Span.size) : 0;
    if (at === 0) this.recording.add(this.#thread + ThreadWord.droppedEvents, 1);
    else {
      this.#eventsLeft--;
      this.#writeSpan(at, row, tag, startMs, endMs);
    }
  }

  #addToBucket(shelf: Shelf, cells: Map<number, number>, row: number, ms: number, weight: number): void {
    const bucket = bucketOf(ms);
    const id = ((row / Row.size) * BUCKETS + bucket) | 0;
    this.#addToCell(cells.get(id) ?? this.#addCell(shelf, cells, id, row, bucket), weight, ms * weight);
  }

  #addCell(shelf: Shelf, cells: Map<number, number>, id: number, row: number, tag: number): number {
    const at = this.#take(shelf, Cell.size);
    if (at === 0) return 0;
    cells.set(id, at);
    this.#words[at + Cell.tag] = tag;
    this.#words[at + Cell.row] = row;
    return at;
  }

  #addToCell(at: number, count: number, ms: number): void {
    if (at === 0) this.recording.add(this.#thread + ThreadWord.droppedDetails, 1);
    else {
      this.recording.add(at + Cell.sumMs, ms);
      this.recording.add(at + Cell.count, count);
    }
  }
}
