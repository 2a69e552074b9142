// A ring buffer of bytes from whoever holds the terminal lock to the main thread. A worker's own stdout would hold
// lines back while it blocks and lose them when it is terminated; what is in the ring outlives its writer.

/** The two counters only grow, wrapping at 2^32. Each has a cache line and one writer. */
const enum RingWord {
  /** Bytes written. Raised by the holder of the terminal lock, after the bytes are in place. */
  written = 0,
  /** Bytes read. Raised by the main thread. */
  read = 16,
  /** A wake-up counter: incremented, and notified, to wake the main thread. */
  wakeCount = 32,
  size = 48,
}

/** A power of two. */
const CAPACITY = 64 * 1024;
const HEADER_BYTES = RingWord.size * Int32Array.BYTES_PER_ELEMENT;
const NEWLINE = 0x0a;

/**
 * Stands in the ring for a line break inside one text, which the main thread may move to fit the terminal. `plainText`
 * never lets this character through, so no user's text has it.
 */
export const SOFT_BREAK = '\v';

/** Taken now, since a writer must really wait for the main thread, also while the virtual clock replaces `Atomics`. */
const { wait } = Atomics;

export const RING_BYTES = HEADER_BYTES + CAPACITY;

/** Where a ring is. */
export interface RingHandle {
  readonly buffer: SharedArrayBuffer;
  readonly byteOffset: number;
}

export class Ring {
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;

  constructor({ buffer, byteOffset }: RingHandle) {
    this.#words = new Int32Array(buffer, byteOffset, RingWord.size);
    this.#bytes = new Uint8Array(buffer, byteOffset + HEADER_BYTES, CAPACITY);
  }

  get isEmpty(): boolean {
    return Atomics.load(this.#words, RingWord.written) === Atomics.load(this.#words, RingWord.read);
  }

  /** Empties a ring whose memory was used before. */
  reset(): void {
    this.#words.fill(0);
  }

  /** Appends bytes, waiting for room. What fits in the ring appears whole or not at all, even if the writer dies. */
  write(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += CAPACITY)
      this.#writeWhole(bytes.subarray(start, start + CAPACITY));
  }

  /** Whether `write` would take this many bytes without waiting. For the writer. */
  hasRoomFor(length: number): boolean {
    const used = (Atomics.load(this.#words, RingWord.written) - Atomics.load(this.#words, RingWord.read)) | 0;
    return used + length <= CAPACITY;
  }

  /** Ends the last line, if a writer died in the middle of one. */
  endLine(): void {
    const written = Atomics.load(this.#words, RingWord.written);
    if (written !== 0 && this.#bytes[(written - 1) & (CAPACITY - 1)] !== NEWLINE) this.write(Uint8Array.of(NEWLINE));
  }

  /** Takes all that has been written. For one reader at a time. */
  read(): Buffer {
    const read = Atomics.load(this.#words, RingWord.read);
    const length = (Atomics.load(this.#words, RingWord.written) - read) | 0;
    const start = read & (CAPACITY - 1);
    const first = this.#bytes.subarray(start, start + length);
    const bytes = Buffer.concat([first, this.#bytes.subarray(0, length - first.length)]);
    Atomics.store(this.#words, RingWord.read, read + length);
    Atomics.notify(this.#words, RingWord.read);
    return bytes;
  }

  /** Resolves when there may be something to read, or `wakeReader` is called. For the main thread. */
  async waitForData(): Promise<void> {
    // Read the wake-up counter first, so that a write in between makes the wait return at once.
    const wakeCount = Atomics.load(this.#words, RingWord.wakeCount);
    if (!this.isEmpty) return;
    await Atomics.waitAsync(this.#words, RingWord.wakeCount, wakeCount).value;
  }

  wakeReader(): void {
    Atomics.add(this.#words, RingWord.wakeCount, 1);
    Atomics.notify(this.#words, RingWord.wakeCount);
  }

  #writeWhole(bytes: Uint8Array): void {
    const written = Atomics.load(this.#words, RingWord.written);
    for (;;) {
      const read = Atomics.load(this.#words, RingWord.read);
      if (((written - read) | 0) + bytes.length <= CAPACITY) break;
      wait(this.#words, RingWord.read, read);
    }
    const start = written & (CAPACITY - 1);
    this.#bytes.set(bytes.subarray(0, CAPACITY - start), start);
    this.#bytes.set(bytes.subarray(CAPACITY - start), 0);
    Atomics.store(this.#words, RingWord.written, written + bytes.length);
    this.wakeReader();
  }
}
