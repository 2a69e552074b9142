// What each spinning thread waits to see. A spinner is left blocked, and whoever picks the next thread looks for it.
// Since the look is at the word itself, a plain store or one from WebAssembly ends a spin too.
import type { MemoryMap } from '../memory-map.js';

/** A loop that reads more words than this goes round again after any atomic write. */
const MOST_WORDS = 8;
const WORD_BYTES = 4;

/** Doubles: how many atomic writes there have been, how many threads spin, and then a record for each thread. */
const WRITES = 0;
const SPINNERS = 1;
const enum Field {
  kind,
  /** By kind: how many words, the count of writes, or the bits. */
  detail,
  /** An address and a value for each word. */
  words,
}
const RECORD_FIELDS = Field.words + 2 * MOST_WORDS;

const enum Kind {
  none,
  wordChanges,
  anyWrite,
  bitsClear,
}

export class Watches {
  readonly #fields: Float64Array;
  readonly #memory: MemoryMap;

  static allocate(threads: number): SharedArrayBuffer {
    return new SharedArrayBuffer(recordOf(threads) * Float64Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer, memory: MemoryMap) {
    this.#fields = new Float64Array(buffer);
    this.#memory = memory;
  }

  get hasSpinners(): boolean {
    return this.#read(SPINNERS) > 0;
  }

  noteWrite(): void {
    (this.#fields[WRITES] as number)++;
  }

  /** Watches for a change to any of the 32-bit words at these addresses. */
  untilChanged(thread: number, addresses: readonly number[]): void {
    if (addresses.length > MOST_WORDS) this.#set(thread, [Kind.anyWrite, this.#read(WRITES)]);
    else {
      const words = addresses.flatMap((address) => [address, this.#peek(address)]);
      this.#set(thread, [Kind.wordChanges, addresses.length, ...words]);
    }
  }

  /** Watches for a word to have none of these bits. */
  untilClear(thread: number, address: number, bits: number): void {
    this.#set(thread, [Kind.bitsClear, bits, address]);
  }

  clear(thread: number): void {
    if (this.#read(recordOf(thread) + Field.kind) === Kind.none) return;
    this.#fields[recordOf(thread) + Field.kind] = Kind.none;
    (this.#fields[SPINNERS] as number)--;
  }

  /** The threads that spin, and would now see what they watch for. */
  changed(): number[] {
    const threads: number[] = [];
    for (let thread = 0, left = this.#read(SPINNERS); left > 0 && recordOf(thread) < this.#fields.length; thread++) {
      const kind = this.#read(recordOf(thread) + Field.kind);
      if (kind === Kind.none) continue;
      left--;
      if (this.#hasChanged(recordOf(thread), kind)) threads.push(thread);
    }
    return threads;
  }

  #set(thread: number, record: readonly number[]): void {
    this.#fields.set(record, recordOf(thread));
    (this.#fields[SPINNERS] as number)++;
  }

  #hasChanged(at: number, kind: Kind): boolean {
    const detail = this.#read(at + Field.detail);
    if (kind === Kind.anyWrite) return this.#read(WRITES) !== detail;
    if (kind === Kind.bitsClear) return (this.#peek(this.#read(at + Field.words)) & detail) === 0;
    for (let word = at + Field.words; word < at + Field.words + 2 * detail; word += 2) {
      if (this.#peek(this.#read(word)) !== this.#read(word + 1)) return true;
    }
    return false;
  }

  #read(at: number): number {
    return this.#fields[at] as number;
  }

  #peek(address: number): number {
    return this.#memory.peek(address, WORD_BYTES) as number;
  }
}

function recordOf(thread: number): number {
  return SPINNERS + 1 + thread * RECORD_FIELDS;
}
