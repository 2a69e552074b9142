// Lets one thread run at a time. The thread that has the turn names the next one, and sleeps until the turn comes back.
import { nativeAtomics } from './interception.js';

const { add, compareExchange, load, notify, store, wait } = nativeAtomics;

/**
 * A header, then a record for each thread, each on a cache line of its own.
 *
 * | Record | Word     | Holds                                         | Changed by                                |
 * | ------ | -------- | --------------------------------------------- | ----------------------------------------- |
 * | header | HOLDER   | the thread that has the turn                  | the holder; anyone, if the holder is gone |
 * | header | STOPPED  | 1 once nobody need wait for the turn any more | anyone                                    |
 * | thread | WAKE_UPS | a counter that the thread sleeps on           | whoever wakes it                          |
 * | thread | GONE     | 1 once the thread will never run again        | whoever knows                             |
 */
const HOLDER = 0;
const STOPPED = 1;
const WAKE_UPS = 0;
const GONE = 1;
const RECORD_WORDS = 16;

/** Why `awaitTurn` returned. `orphaned`: the holder was gone, so the caller has taken the turn without being named. */
export type WaitEnd = 'turn' | 'orphaned' | 'stopped';

/** One thread's view of whose turn it is. Threads are numbered from 0. */
export class HandOver {
  readonly threads: number;
  readonly #words: Int32Array;

  /** The shared memory for so many threads, of which `holder` has the turn. */
  static allocate(threads: number, holder: number): SharedArrayBuffer {
    const buffer = new SharedArrayBuffer((threads + 1) * RECORD_WORDS * Int32Array.BYTES_PER_ELEMENT);
    new Int32Array(buffer)[HOLDER] = holder;
    return buffer;
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer);
    this.threads = this.#words.length / RECORD_WORDS - 1;
  }

  get holder(): number {
    return load(this.#words, HOLDER);
  }

  get stopped(): boolean {
    return load(this.#words, STOPPED) === 1;
  }

  /** How often a thread has been woken, which is once for each `pass`. */
  get wakeUps(): number {
    let wakeUps = 0;
    for (let thread = 0; thread < this.threads; thread++) wakeUps += load(this.#words, recordOf(thread) + WAKE_UPS);
    return wakeUps;
  }

  isGone(thread: number): boolean {
    return load(this.#words, recordOf(thread) + GONE) === 1;
  }

  /** Hands the turn on. All that the holder wrote before, plainly too, is visible to `thread`. */
  pass(thread: number): void {
    store(this.#words, HOLDER, thread);
    this.#wake(thread);
  }

  /** Blocks until `thread` has the turn, or until `stop`. */
  awaitTurn(thread: number): WaitEnd {
    const words = this.#words;
    const counter = recordOf(thread) + WAKE_UPS;
    for (;;) {
      // Read the counter before the holder, so that a pass in between makes the wait return at once.
      const wakeUps = load(words, counter);
      if (this.stopped) return 'stopped';
      const holder = this.holder;
      if (holder === thread) return 'turn';
      if (!this.isGone(holder)) wait(words, counter, wakeUps);
      else if (compareExchange(words, HOLDER, holder, thread) === holder) return 'orphaned';
    }
  }

  /** Declares that a thread will never run again. If it had the turn, one of the others takes it. */
  remove(thread: number): void {
    store(this.#words, recordOf(thread) + GONE, 1);
    this.#wakeAll();
  }

  /** Ends every wait for the turn, now and later. */
  stop(): void {
    store(this.#words, STOPPED, 1);
    this.#wakeAll();
  }

  /** Lets the holder sleep in real time, until `timeoutMs` is over, a thread is removed, or `stop`. */
  rest(thread: number, timeoutMs: number): void {
    const counter = recordOf(thread) + WAKE_UPS;
    wait(this.#words, counter, load(this.#words, counter), timeoutMs);
  }

  #wake(thread: number): void {
    add(this.#words, recordOf(thread) + WAKE_UPS, 1);
    notify(this.#words, recordOf(thread) + WAKE_UPS);
  }

  #wakeAll(): void {
    for (let thread = 0; thread < this.threads; thread++) this.#wake(thread);
  }
}

function recordOf(thread: number): number {
  return (thread + 1) * RECORD_WORDS;
}
