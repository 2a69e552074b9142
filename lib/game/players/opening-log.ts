// The latest openings of chests, in shared memory, so that a player who has waited can tell for whom.

const enum LogWord {
  /** How many openings there have been, wrapping at 2^32. */
  count,
  entries = 16,
}

const enum EntryWord {
  /** 1 + the opening's number. Stored last, so that a reader can tell a whole entry from an old one. */
  number,
  lock,
  player,
  size,
}

/** A power of two. */
const CAPACITY = 4096;

export interface Openers {
  /** In order, each once. */
  readonly players: readonly number[];
  /** False if the log no longer has the earliest. */
  readonly isComplete: boolean;
}

export class OpeningLog {
  readonly #words: Int32Array;
  readonly #isOneLock: boolean;

  static allocate(): SharedArrayBuffer {
    return new SharedArrayBuffer((LogWord.entries + CAPACITY * EntryWord.size) * Int32Array.BYTES_PER_ELEMENT);
  }

  /** With `isOneLock`, all chests share a lock, so the opening of any one keeps the others shut. */
  constructor(buffer: SharedArrayBuffer, isOneLock: boolean) {
    this.#words = new Int32Array(buffer);
    this.#isOneLock = isOneLock;
  }

  get count(): number {
    return Atomics.load(this.#words, LogWord.count);
  }

  /** For the holder of `lock`. */
  add(lock: number, player: number): void {
    const number = Atomics.add(this.#words, LogWord.count, 1);
    const entry = entryAt(number);
    Atomics.store(this.#words, entry + EntryWord.number, 0);
    this.#words[entry + EntryWord.lock] = lock;
    this.#words[entry + EntryWord.player] = player;
    Atomics.store(this.#words, entry + EntryWord.number, number + 1);
  }

  /** Who has opened the chest under `lock` since the log had `count` openings. */
  openersSince(count: number, lock: number): Openers {
    const end = this.count;
    const length = (end - count) | 0;
    const players = new Set<number>();
    for (let number = (end - Math.min(length, CAPACITY)) | 0; number !== end; number = (number + 1) | 0) {
      const entry = entryAt(number);
      const isWhole = (): boolean => Atomics.load(this.#words, entry + EntryWord.number) === ((number + 1) | 0);
      if (!isWhole()) continue;
      const isOfLock = this.#isOneLock || Atomics.load(this.#words, entry + EntryWord.lock) === lock;
      const player = Atomics.load(this.#words, entry + EntryWord.player);
      if (isOfLock && isWhole()) players.add(player);
    }
    return { players: [...players], isComplete: ((this.count - count) | 0) <= CAPACITY };
  }
}

function entryAt(number: number): number {
  return LogWord.entries + (number & (CAPACITY - 1)) * EntryWord.size;
}
