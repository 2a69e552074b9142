import { realNow } from './clock.js';

/** Thread ids fill the low 27 bits of a lock word. */
export const MAX_THREAD = 2 ** 27 - 1;

/*
 * One buffer, in Int32 words:
 *
 *   header     the six words below
 *   ids        a word for each record: 0 if never used, -id while thread `id` fills it in, then id
 *   records    RECORD_WORDS for each thread that is alive; an ended thread's record is reused
 *   order log  see lock-order.ts
 *   ended      a bit for each thread id. Node never reuses one, so a bit is never cleared
 *   recording  see ../profiler/memory.ts
 *
 * Pages cost memory only once they are touched.
 */
const CREATOR = 0; // the thread that made the table, which names it; SIMULATED for the explorer's
const CAPACITY = 1; // how many records there are
const USED = 2; // no record at or past this one was ever used
const NEXT_KEY = 3; // see `newKey`
const LOG_WORDS = 4; // the size of the order log
export const PROFILES = 5; // how many profiles are running
const HEADER_WORDS = 16;

const SIMULATED = 0;
export const LIVE_THREADS = 4096;
const ORDER_LOG_WORDS = 2 ** 20;
const RECORDING_WORDS = 34 * 2 ** 20;

/** The words of a thread's record. Only that thread writes them, except for `bell`. */
export const RECORD = {
  /** The nearest ancestor that loaded this library, or 0. */
  parent: 0,
  /** The kernel's id for the thread, or 0 where there is no /proc. */
  task: 1,
  /** The key of the fair lock that it queues for, or 0. */
  queue: 2,
  /** Its place in that queue. */
  ticket: 3,
  /** Raised by whoever may have made it the first in that queue. */
  bell: 4,
  /** Raised when an untimed blocking wait is published, and again when that wait ends. */
  episode: 5,
  /** The thread that holds what it waits for, or 0. */
  blocker: 6,
  /** Raised after each fresh reading of `blocker`. */
  beat: 7,
  /** The name of the lock that it waits for, as UTF-16, padded with zeros to the end of the record. */
  lockName: 8,
} as const;
export const RECORD_WORDS = 64;

// Importing node:fs as a module would load its streams too, which slows every worker's start.
const fs = process.getBuiltinModule('node:fs');

/** The kernel's id for this thread, or 0. */
function findOwnTask(): number {
  try {
    return Number(fs.readlinkSync('/proc/thread-self').split('/').pop()) || 0;
  } catch {
    return 0;
  }
}

const ownTask = process.platform === 'linux' ? findOwnTask() : 0;
let lastAsked = { task: 0, atMs: 0 };

/** Linux can tell that a thread is gone even when nobody is able to hear its `exit` event. */
function isTaskGone(task: number): boolean {
  // Asking takes microseconds, too long for every turn of a `tryLock` loop.
  const nowMs = Math.floor(realNow());
  if (task === lastAsked.task && nowMs === lastAsked.atMs) return false;
  lastAsked = { task, atMs: nowMs };
  const exists = (id: number): boolean => fs.statSync(`/proc/self/task/${id}`, { throwIfNoEntry: false }) !== undefined;
  try {
    return task !== 0 && !exists(task) && exists(ownTask);
  } catch {
    return false;
  }
}

/** What the threads that share locks know of each other: who has ended, and who waits for what. */
export class ThreadTable {
  readonly words: Int32Array<SharedArrayBuffer>;
  readonly #capacity: number;
  readonly #logAt: number;
  readonly #endedAt: number;

  constructor(buffer: SharedArrayBuffer) {
    this.words = new Int32Array(buffer);
    this.#capacity = this.words[CAPACITY] as number;
    this.#logAt = this.recordAt(this.#capacity);
    this.#endedAt = this.#logAt + (this.words[LOG_WORDS] as number);
  }

  static create(creator: number): ThreadTable {
    return ThreadTable.#allocate(creator, LIVE_THREADS, ORDER_LOG_WORDS, MAX_THREAD, RECORDING_WORDS);
  }

  /** A small table that already holds threads 1 to `count`, and that nobody joins. */
  static simulated(count: number): ThreadTable {
    const table = ThreadTable.#allocate(SIMULATED, count, 0, count, 0);
    table.words[USED] = count;
    for (let slot = 0; slot < count; slot++) table.words[HEADER_WORDS + slot] = slot + 1;
    return table;
  }

  static #allocate(
    creator: number,
    capacity: number,
    logWords: number,
    maxThread: number,
    recordingWords: number,
  ): ThreadTable {
    const length = HEADER_WORDS + capacity * (1 + RECORD_WORDS) + logWords + (maxThread >> 5) + 1 + recordingWords;
    const words = new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
    words[CREATOR] = creator;
    words[CAPACITY] = capacity;
    words[LOG_WORDS] = logWords;
    // Tables start far apart, so that the keys of locks from different tables differ too.
    words[NEXT_KEY] = Math.imul(creator, 0x9e3779b9);
    return new ThreadTable(words.buffer);
  }

  get creator(): number {
    return this.words[CREATOR] as number;
  }

  get isSimulated(): boolean {
    return this.creator === SIMULATED;
  }

  /** How many records to look through. */
  get used(): number {
    return Atomics.load(this.words, USED);
  }

  get orderLog(): Int32Array<SharedArrayBuffer> {
    return this.words.subarray(this.#logAt, this.#endedAt);
  }

  /** Where a profile of the table's locks is written. A simulated table has none, and is never profiled. */
  get recording(): Int32Array<SharedArrayBuffer> {
    return this.words.subarray(-RECORDING_WORDS);
  }

  /** A number, never 0, that tells one lock from all others in every thread. */
  newKey(): number {
    return (Atomics.add(this.words, NEXT_KEY, 1) + 1) | 0 || this.newKey();
  }

  /** The key in a shared word, which gets a new one if it is still 0. */
  keyAt(words: Int32Array, at: number): number {
    const key = Atomics.load(words, at);
    if (key !== 0) return key;
    const fresh = this.newKey();
    return Atomics.compareExchange(words, at, 0, fresh) || fresh;
  }

  recordAt(slot: number): number {
    return HEADER_WORDS + this.#capacity + slot * RECORD_WORDS;
  }

  /** The thread whose record is in `slot`. It can change at any time once that thread has ended. */
  threadIn(slot: number): number {
    return Math.abs(this.words[HEADER_WORDS + slot] as number);
  }

  /** The slot of a thread's record, or -1. Plain reads do, since an id stays put while its thread lives. */
  slotOf(thread: number): number {
    const used = this.words[USED] as number;
    for (let slot = 0; slot < used; slot++) if (this.words[HEADER_WORDS + slot] === thread) return slot;
    return -1;
  }

  /** Gives the calling thread a record. In a full table it goes without one; its locks still exclude. */
  join(thread: number, parent: number): void {
    if (this.slotOf(thread) >= 0) return;
    const { words } = this;
    for (const thorough of [false, true]) {
      for (let slot = 0; slot < this.#capacity; slot++) {
        const last = Atomics.load(words, HEADER_WORDS + slot);
        if (last !== 0 && !this.hasEnded(Math.abs(last), thorough)) continue;
        if (Atomics.compareExchange(words, HEADER_WORDS + slot, last, -thread) !== last) continue;
        const record = this.recordAt(slot);
        words.fill(0, record, record + RECORD_WORDS);
        words[record + RECORD.parent] = parent;
        words[record + RECORD.task] = ownTask;
        raiseTo(words, USED, slot + 1);
        Atomics.store(words, HEADER_WORDS + slot, thread);
        return;
      }
    }
  }

  markEnded(thread: number): void {
    Atomics.or(this.words, this.#endedAt + (thread >> 5), 1 << (thread & 31));
  }

  /** True only if `thread` will never run again. A `thorough` look also asks the kernel, which takes microseconds. */
  hasEnded(thread: number, thorough: boolean): boolean {
    const { words } = this;
    if ((Atomics.load(words, this.#endedAt + (thread >> 5)) & (1 << (thread & 31))) !== 0) return true;
    const slot = this.slotOf(thread);
    if (slot < 0) return false;
    const parent = Atomics.load(words, this.recordAt(slot) + RECORD.parent);
    const task = Atomics.load(words, this.recordAt(slot) + RECORD.task);
    // If the record was reused meanwhile these are another thread's, but then this one has ended whatever they say.
    // Node stops a worker's own workers before it ends, and sends no `exit` event for them.
    const ended = (parent !== 0 && parent < thread && this.hasEnded(parent, false)) || (thorough && isTaskGone(task));
    if (ended) this.markEnded(thread);
    return ended;
  }
}

/** Makes a shared word at least `value`. */
export function raiseTo(words: Int32Array, at: number, value: number): void {
  for (let seen = Atomics.load(words, at); seen < value; ) seen = Atomics.compareExchange(words, at, seen, value);
}
