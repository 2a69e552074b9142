// Where new primitives get their shared words.
import { environment } from './environment.js';
import { HOME_BYTES, homeWords } from './home.js';

/** Zeroed words, from `words[at]` on. */
export interface Block {
  readonly words: Int32Array<SharedArrayBuffer>;
  readonly at: number;
}

export const WORD_BYTES = Int32Array.BYTES_PER_ELEMENT;
/** A cache line. Primitives are this far apart, so that neighbours do not slow each other. */
export const LINE_WORDS = 16;

/*
 * The home memory:
 *
 *   line 0     a word for each region: how many of its words are handed out
 *   to 16 MiB  single mutexes. Most can never be reused, so they have a region of their own to use up
 *   to 32 MiB  RwLocks, semaphores and the counters of channels, of which the same is true
 *   the rest   lock tables, which are given back
 */
const HOME_WORDS = HOME_BYTES / WORD_BYTES;
const COMPOSITES_AT = (16 * 2 ** 20) / WORD_BYTES;
const TABLES_AT = 2 * COMPOSITES_AT;

/** A part of the home memory. Any thread takes from it; what a thread gives back, only that thread takes again. */
class Region {
  readonly #counter: number;
  readonly #start: number;
  readonly #length: number;
  readonly #returned = new Map<number, number[]>();

  constructor(counter: number, start: number, end: number) {
    this.#counter = counter;
    this.#start = start;
    this.#length = end - start;
  }

  /** A block in the home memory, if there is one and it has room. */
  take(length: number): Block | undefined {
    if (!homeWords || !environment.fastPath) return undefined;
    const size = sizeClassOf(length);
    const returned = this.#returned.get(size)?.pop();
    if (returned !== undefined) return { words: homeWords, at: returned };
    for (;;) {
      const used = Atomics.load(homeWords, this.#counter);
      if (used + size > this.#length) return undefined;
      if (Atomics.compareExchange(homeWords, this.#counter, used, used + size) === used) {
        return { words: homeWords, at: this.#start + used };
      }
    }
  }

  giveBack(at: number, length: number): void {
    homeWords?.fill(0, at, at + length);
    const size = sizeClassOf(length);
    if (this.#returned.get(size)?.push(at) === undefined) this.#returned.set(size, [at]);
  }
}

/** Rounds up to a power of two, so that blocks that were given back fit later requests. */
function sizeClassOf(length: number): number {
  return Math.max(LINE_WORDS, 2 ** (32 - Math.clz32(length - 1)));
}

export const mutexRegion = new Region(0, LINE_WORDS, COMPOSITES_AT);
export const compositeRegion = new Region(2, COMPOSITES_AT, TABLES_AT);
export const tableRegion = new Region(1, TABLES_AT, HOME_WORDS);

/** Small primitives share a buffer, which is far cheaper than one each. It is freed once no thread has any of them. */
const SLAB_WORDS = 2048;
let slab = new Int32Array(new SharedArrayBuffer(0));
let slabUsed = 0;

/** A block in an ordinary buffer, which the collector frees. */
export function takePlain(length: number): Block {
  if (environment.allocate) return { words: new Int32Array(environment.allocate(length * WORD_BYTES)), at: 0 };
  const size = Math.ceil(length / LINE_WORDS) * LINE_WORDS;
  if (size > SLAB_WORDS / 4) return { words: new Int32Array(new SharedArrayBuffer(size * WORD_BYTES)), at: 0 };
  if (slabUsed + size > slab.length) {
    slab = new Int32Array(new SharedArrayBuffer(SLAB_WORDS * WORD_BYTES));
    slabUsed = 0;
  }
  slabUsed += size;
  return { words: slab, at: slabUsed - size };
}

/** A block's byte address for the fast path, or -1 if it is not in this thread's home memory. */
export function fastAddressOf({ words, at }: Block): number {
  return words === homeWords ? at * WORD_BYTES : -1;
}
