import type { LockDefinition } from '../sync/index.js';
import { currentThread } from '../sync/threads.js';
import type { WorldLocks } from './locks.js';

/** Each lock's record: the thread that holds it, then the words of the user's definition. */
const enum UserLockWord {
  holder,
  own,
}

const CACHE_LINE_WORDS = 16;
/** How long a timed wait pauses between tries. A user's lock has no timed wait of its own. */
const RETRY_MS = 0.2;

function strideOf(definition: LockDefinition): number {
  return Math.ceil((UserLockWord.own + (definition.words ?? 1)) / CACHE_LINE_WORDS) * CACHE_LINE_WORDS;
}

/** A world's locks, each an instance of a user's own `defineLock`. */
export class UserLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #definition: LockDefinition;
  readonly #words: Int32Array;
  readonly #stride: number;

  /** The memory for `count` locks, each set up by the definition. */
  static allocate(definition: LockDefinition, count: number): SharedArrayBuffer {
    const stride = strideOf(definition);
    const buffer = new SharedArrayBuffer(count * stride * Int32Array.BYTES_PER_ELEMENT);
    const words = new Int32Array(buffer);
    for (let index = 0; index < count; index++) definition.init?.(words, index * stride + UserLockWord.own);
    return buffer;
  }

  constructor(definition: LockDefinition, buffer: SharedArrayBuffer) {
    this.#definition = definition;
    this.#words = new Int32Array(buffer);
    this.#stride = strideOf(definition);
  }

  /** Never succeeds, so that every ordinary acquisition goes through the user's `lock`, which is what they study. */
  tryLock(): boolean {
    return false;
  }

  lock(index: number): void {
    const record = index * this.#stride;
    this.#definition.lock(this.#words, record + UserLockWord.own);
    this.#words[record + UserLockWord.holder] = currentThread();
  }

  /** Without a `tryLock` in the definition, this waits for as long as it takes. */
  lockFor(index: number, timeoutMs: number): boolean {
    if (this.#definition.tryLock === undefined) {
      this.lock(index);
      return true;
    }
    const record = index * this.#stride;
    const holder = record + UserLockWord.holder;
    const deadline = performance.now() + timeoutMs;
    while (!this.#definition.tryLock(this.#words, record + UserLockWord.own)) {
      if (performance.now() >= deadline) return false;
      Atomics.wait(this.#words, holder, Atomics.load(this.#words, holder), RETRY_MS);
    }
    this.#words[holder] = currentThread();
    return true;
  }

  unlock(index: number): void {
    const record = index * this.#stride;
    this.#words[record + UserLockWord.holder] = 0;
    this.#definition.unlock(this.#words, record + UserLockWord.own);
  }

  /**
   * Unlocks on the dead thread's behalf. That can't mend a death inside the definition's own code, nor a lock that
   * only its owner may unlock; the scheduler notices the stall that follows.
   */
  releaseAllOf(owner: number): void {
    for (let index = 0; index * this.#stride < this.#words.length; index++) {
      if (this.#words[index * this.#stride + UserLockWord.holder] !== owner) continue;
      try {
        this.unlock(index);
      } catch {
        // The lock stays held.
      }
    }
  }
}
