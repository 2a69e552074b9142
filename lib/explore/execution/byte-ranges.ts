import { PORTS } from './addresses.js';

/** Addresses from the first up to, but not including, the second. */
export type ByteRange = readonly [start: number, end: number];

export const ALL_MEMORY: ByteRange = [0, PORTS];
/** A set with more ranges than this grows to all memory. */
const MAX_RANGES = 256;

/** A set of addresses in shared memory: the number of ranges, then their bounds. */
export class ByteRanges {
  readonly #words: Int32Array;

  static allocate(): SharedArrayBuffer {
    return new SharedArrayBuffer((1 + 2 * MAX_RANGES) * Int32Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer);
  }

  overlaps(start: number, end: number): boolean {
    const words = this.#words;
    for (let at = 2 * (words[0] as number); at > 0; at -= 2) {
      if (start < (words[at] as number) && end > (words[at - 1] as number)) return true;
    }
    return false;
  }

  list(): ByteRange[] {
    const words = this.#words;
    return Array.from({ length: words[0] as number }, (_, at) => [words[2 * at + 1], words[2 * at + 2]] as ByteRange);
  }

  add(ranges: readonly ByteRange[]): void {
    const merged: [number, number][] = [];
    for (const [start, end] of [...this.list(), ...ranges].sort((a, b) => a[0] - b[0])) {
      const last = merged.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    const kept = merged.length > MAX_RANGES ? [ALL_MEMORY] : merged;
    for (const [at, word] of [kept.length, ...kept.flat()].entries()) this.#words[at] = word;
  }
}
