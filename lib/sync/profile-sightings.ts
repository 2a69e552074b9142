/*
 * A lock can change hands many times while a waiter sleeps. So a thread that gets a lock after a wait, or sees a new
 * holder while it waits, notes that in a ring, and each waiter reads there who held the lock from when. Locks share the
 * rings by a hash. A ring is a line whose first word counts its sightings, and then the latest of them.
 */
import { LINE_WORDS } from './arena.js';

const enum Sighting {
  /** The ring's count, once this one was added. Written last. */
  count,
  lock,
  holder,
  /** f64. */
  atMs = 4,
  size = 8,
}

const RING_BITS = 6;
const RING_LENGTH = 512;
const RING_WORDS = LINE_WORDS + RING_LENGTH * Sighting.size;
export const SIGHTING_WORDS = RING_WORDS << RING_BITS;

interface Memory {
  readonly words: Int32Array;
  readonly numbers: Float64Array;
}

/** One waiter's view of the sightings of one lock, from the moment at which it is made. */
export class Sightings {
  readonly #memory: Memory;
  readonly #lock: number;
  readonly #ring: number;
  #read: number;

  /** `lock` is a well-mixed hash of the lock's identity. */
  constructor(memory: Memory, ringsAt: number, lock: number) {
    this.#memory = memory;
    this.#lock = lock;
    this.#ring = ringsAt + (lock >>> (32 - RING_BITS)) * RING_WORDS;
    this.#read = memory.words[this.#ring] as number;
  }

  get hasNews(): boolean {
    return this.#memory.words[this.#ring] !== this.#read;
  }

  add(holder: number, atMs: number): void {
    const { words, numbers } = this.#memory;
    const count = (Atomics.add(words, this.#ring, 1) + 1) | 0;
    const at = this.#entryAt(count);
    words[at + Sighting.lock] = this.#lock;
    words[at + Sighting.holder] = holder;
    numbers[(at + Sighting.atMs) >> 1] = atMs;
    Atomics.store(words, at + Sighting.count, count);
  }

  /** Tells of the sightings since the last call, oldest first, leaving out any that are half written or overwritten. */
  catchUp(listener: { changeHolder(holder: number, atMs: number): void }): void {
    const { words, numbers } = this.#memory;
    const latest = words[this.#ring] as number;
    for (let back = Math.min((latest - this.#read) | 0, RING_LENGTH) - 1; back >= 0; back--) {
      const count = (latest - back) | 0;
      const at = this.#entryAt(count);
      if (words[at + Sighting.lock] !== this.#lock || Atomics.load(words, at + Sighting.count) !== count) continue;
      listener.changeHolder(words[at + Sighting.holder] as number, numbers[(at + Sighting.atMs) >> 1] as number);
    }
    this.#read = latest;
  }

  #entryAt(count: number): number {
    return this.#ring + LINE_WORDS + (count & (RING_LENGTH - 1)) * Sighting.size;
  }
}
