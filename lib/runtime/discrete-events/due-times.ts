// When each thread of a simulation can run: now, at a time to come, or only once another wakes it. No operation looks
// at every thread, for each of 256 threads runs this code too seldom to have it compiled early.

const enum State {
  /** In the list of ready threads. */
  ready,
  /** In the heap. */
  timed,
  untimed,
  left,
}

/** The counts that come first in the words. Then come the four arrays, with a word for each thread. */
const READY = 0;
const TIMED = 1;
const COUNTS = 2;
const ARRAYS = 4;

/** It is in shared memory, and only the thread that has the turn may change it. */
export class DueTimes {
  readonly #dueMs: Float64Array;
  readonly #counts: Int32Array;
  readonly #states: Int32Array;
  /** Where each thread is in `#ready` or `#heap`. */
  readonly #positions: Int32Array;
  readonly #ready: Int32Array;
  /** A binary heap of the timed threads, the soonest first. */
  readonly #heap: Int32Array;

  /** The memory for threads that are all ready. */
  static allocate(threads: number): SharedArrayBuffer {
    const words = COUNTS + ARRAYS * threads;
    const buffer = new SharedArrayBuffer(
      threads * Float64Array.BYTES_PER_ELEMENT + words * Int32Array.BYTES_PER_ELEMENT,
    );
    const times = new DueTimes(buffer, threads);
    for (let thread = 0; thread < threads; thread++) times.#addReady(thread);
    return buffer;
  }

  constructor(buffer: SharedArrayBuffer, threads: number) {
    this.#dueMs = new Float64Array(buffer, 0, threads);
    const words = new Int32Array(buffer, this.#dueMs.byteLength);
    const array = (index: number): Int32Array =>
      words.subarray(COUNTS + index * threads, COUNTS + (index + 1) * threads);
    this.#counts = words.subarray(0, COUNTS);
    this.#states = array(0);
    this.#positions = array(1);
    this.#ready = array(2);
    this.#heap = array(3);
  }

  get readyCount(): number {
    return this.#counts[READY] as number;
  }

  /** Infinite if no thread is timed. */
  get soonestMs(): number {
    return this.#counts[TIMED] === 0 ? Number.POSITIVE_INFINITY : this.#dueAt(0);
  }

  get haveAllLeft(): boolean {
    return this.#states.every((state) => state === State.left);
  }

  readyAt(position: number): number {
    return this.#ready[position] as number;
  }

  isReady(thread: number): boolean {
    return this.#states[thread] === State.ready;
  }

  hasLeft(thread: number): boolean {
    return this.#states[thread] === State.left;
  }

  /** Does nothing to a thread that has left. */
  makeReady(thread: number): void {
    if (this.isReady(thread) || this.hasLeft(thread)) return;
    this.#takeOut(thread);
    this.#addReady(thread);
  }

  /** Makes ready all who are due by then. */
  reach(timeMs: number): void {
    while (this.soonestMs <= timeMs) this.makeReady(this.#heap[0] as number);
  }

  /** `timeMs` is yet to come, and may be infinite. */
  postpone(thread: number, timeMs: number): void {
    this.#takeOut(thread);
    if (timeMs === Number.POSITIVE_INFINITY) return;
    this.#states[thread] = State.timed;
    this.#dueMs[thread] = timeMs;
    this.#sift(thread, (this.#counts[TIMED] as number)++);
  }

  leave(thread: number): void {
    this.#takeOut(thread);
    this.#states[thread] = State.left;
  }

  #addReady(thread: number): void {
    this.#states[thread] = State.ready;
    this.#put(this.#ready, thread, (this.#counts[READY] as number)++);
  }

  /** The last of its list, or of the heap, takes its place. */
  #takeOut(thread: number): void {
    const state = this.#states[thread];
    const position = this.#positions[thread] as number;
    this.#states[thread] = State.untimed;
    if (state === State.ready) this.#put(this.#ready, this.readyAt(--(this.#counts[READY] as number)), position);
    else if (state === State.timed) {
      const last = this.#heap[--(this.#counts[TIMED] as number)] as number;
      if (last !== thread) this.#sift(last, position);
    }
  }

  /** Puts a thread in the heap, by moving the gap at `gap` up or down to where it belongs. */
  #sift(thread: number, gap: number): void {
    const dueMs = this.#dueMs[thread] as number;
    const count = this.#counts[TIMED] as number;
    let at = gap;
    for (let parent = (at - 1) >> 1; at > 0 && this.#dueAt(parent) > dueMs; parent = (at - 1) >> 1) {
      this.#put(this.#heap, this.#heap[parent] as number, at);
      at = parent;
    }
    for (let child = 2 * at + 1; child < count; child = 2 * at + 1) {
      if (child + 1 < count && this.#dueAt(child + 1) < this.#dueAt(child)) child++;
      if (this.#dueAt(child) >= dueMs) break;
      this.#put(this.#heap, this.#heap[child] as number, at);
      at = child;
    }
    this.#put(this.#heap, thread, at);
  }

  #dueAt(position: number): number {
    return this.#dueMs[this.#heap[position] as number] as number;
  }

  #put(list: Int32Array, thread: number, position: number): void {
    list[position] = thread;
    this.#positions[thread] = position;
  }
}
