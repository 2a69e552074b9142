// What the race detector needs besides the steps.
//
// A program with no data race reaches all its outcomes if threads switch only at synchronizing operations (Musuvathi and
// Qadeer, "Iterative Context Bounding", 2007). So most plain accesses are no steps, and are only logged here.

/** An entry's words. */
export const enum Entry {
  /** The step after whose operation it happened. */
  step = 0,
  kind = 1,
  /** The bytes that it touched, up to but not including `end`. */
  start = 2,
  end = 3,
}
const ENTRY_WORDS = 4;

/** `follows`: the step received a message or a notification from the earlier step in `start`. */
export const enum EntryKind {
  read = 0,
  write = 1,
  follows = 2,
}

export const MAX_ENTRIES = 2 ** 20;
/** How many of the newest entries an access may be merged into. A loop over this many arrays makes no new ones. */
const MERGE_WINDOW = 8;

/** In shared memory: the number of entries, then their words. Only the thread that has the turn writes. */
export class AccessLog {
  readonly #words: Int32Array;

  static allocate(capacity: number): SharedArrayBuffer {
    return new SharedArrayBuffer((1 + capacity * ENTRY_WORDS) * Int32Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer);
  }

  get length(): number {
    return this.#words[0] as number;
  }

  truncate(length: number): void {
    this.#words[0] = length;
  }

  get(entry: number, word: Entry): number {
    return this.#words[1 + entry * ENTRY_WORDS + word] as number;
  }

  /** Returns false if the log is full. */
  append(step: number, kind: EntryKind, start: number, end: number): boolean {
    const words = this.#words;
    const at = 1 + this.length * ENTRY_WORDS;
    if (at === words.length) return false;
    words[at + Entry.step] = step;
    words[at + Entry.kind] = kind;
    words[at + Entry.start] = start;
    words[at + Entry.end] = end;
    words[0] = this.length + 1;
    return true;
  }

  /** Adds the bytes to a recent entry of the same step and kind that they overlap or adjoin, if there is one. */
  merge(step: number, kind: EntryKind, start: number, end: number): boolean {
    const words = this.#words;
    for (let entry = this.length - 1, last = Math.max(entry - MERGE_WINDOW, -1); entry > last; entry--) {
      const at = 1 + entry * ENTRY_WORDS;
      if (words[at + Entry.step] !== step) break;
      const from = words[at + Entry.start] as number;
      const to = words[at + Entry.end] as number;
      if (words[at + Entry.kind] !== kind || start > to || end < from) continue;
      words[at + Entry.start] = Math.min(start, from);
      words[at + Entry.end] = Math.max(end, to);
      return true;
    }
    return false;
  }
}
