import { LINE_WORDS } from '../sync/arena.js';
import { environment } from '../sync/environment.js';
import type { LockDefinition } from '../sync/index.js';
import { Probe } from '../sync/profile-probe.js';
import { isHomeProfiled } from '../sync/profile-switch.js';
import { WaitWatch } from '../sync/profile-wait.js';
import { currentThread } from '../sync/threads.js';
import type { WorldLocks } from './locks.js';

/** Each lock's record. After the last comes one word, the key of them all. */
const enum UserLockWord {
  /** The thread that holds it, or minus the one that held it last. */
  holder,
  /** While profiling: raised by each acquisition. */
  turns,
  /** The words of the user's definition. */
  own,
}

/** How long a timed wait pauses between tries. A user's lock has no timed wait of its own. */
const RETRY_MS = 0.2;

function strideOf(definition: LockDefinition): number {
  return Math.ceil((UserLockWord.own + (definition.words ?? 1)) / LINE_WORDS) * LINE_WORDS;
}

/** A world's locks, each an instance of a user's own `defineLock`. */
export class UserLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #definition: LockDefinition;
  readonly #words: Int32Array;
  readonly #stride: number;
  readonly #count: number;
  readonly #probe: Probe;
  /** Who had the lock that this thread took last, just before it. */
  #lastHolder = 0;

  /** The memory for `count` locks, each set up by the definition. */
  static allocate(definition: LockDefinition, count: number): SharedArrayBuffer {
    const stride = strideOf(definition);
    const buffer = new SharedArrayBuffer((count * stride + 1) * Int32Array.BYTES_PER_ELEMENT);
    const words = new Int32Array(buffer);
    for (let index = 0; index < count; index++) definition.init?.(words, index * stride + UserLockWord.own);
    words[count * stride] = environment.threads.newKey();
    return buffer;
  }

  constructor(definition: LockDefinition, buffer: SharedArrayBuffer) {
    this.#definition = definition;
    this.#words = new Int32Array(buffer);
    this.#stride = strideOf(definition);
    this.#count = Math.floor(this.#words.length / this.#stride);
    this.#probe = new Probe(environment.threads, {
      extent: this.#count,
      keyOf: () => this.key,
      nameOf: (index) => this.nameOf(index),
      holderOf: (index) => Math.max(0, this.#read(index, UserLockWord.holder)),
    });
  }

  /** As `LockTable`'s. */
  get key(): number {
    return this.#words.at(-1) as number;
  }

  /** As `LockTable`'s, but sleepers don't show. */
  heatOf(index: number): number {
    return Number(this.#read(index, UserLockWord.holder) > 0);
  }

  /** Never succeeds, so that every ordinary acquisition goes through the user's `lock`, which is what they study. */
  tryLock(): boolean {
    return false;
  }

  lock(index: number): void {
    this.lockFor(index, Number.POSITIVE_INFINITY);
  }

  /** Without a `tryLock` in the definition, this waits for as long as it takes. */
  lockFor(index: number, timeoutMs: number): boolean {
    return isHomeProfiled() ? this.#takeProfiled(index, timeoutMs) : this.#take(index, timeoutMs);
  }

  unlock(index: number): void {
    const record = index * this.#stride;
    if (isHomeProfiled()) this.#probe.releasing(index);
    this.#words[record + UserLockWord.holder] = -currentThread();
    this.#definition.unlock(this.#words, record + UserLockWord.own);
  }

  /**
   * Unlocks on the dead thread's behalf. That can't mend a death inside the definition's own code, nor a lock that
   * only its owner may unlock; the scheduler notices the stall that follows.
   */
  releaseAllOf(owner: number): void {
    for (let index = 0; index < this.#count; index++) {
      if (this.#read(index, UserLockWord.holder) !== owner) continue;
      try {
        this.unlock(index);
      } catch {
        // The lock stays held.
      }
    }
  }

  #read(index: number, word: UserLockWord): number {
    return this.#words[index * this.#stride + word] as number;
  }

  #take(index: number, timeoutMs: number): boolean {
    const record = index * this.#stride;
    const holder = record + UserLockWord.holder;
    if (this.#definition.tryLock === undefined || timeoutMs === Number.POSITIVE_INFINITY) {
      this.#definition.lock(this.#words, record + UserLockWord.own);
    } else {
      const deadline = performance.now() + timeoutMs;
      while (!this.#definition.tryLock(this.#words, record + UserLockWord.own)) {
        if (performance.now() >= deadline) return false;
        Atomics.wait(this.#words, holder, Atomics.load(this.#words, holder), RETRY_MS);
      }
    }
    this.#lastHolder = Math.abs(this.#words[holder] as number);
    this.#words[holder] = currentThread();
    return true;
  }

  /** The definition doesn't tell whether it waited. It did if the lock was held at the call, or was taken during it. */
  #takeProfiled(index: number, timeoutMs: number): boolean {
    const turns = this.#read(index, UserLockWord.turns);
    const holder = this.#read(index, UserLockWord.holder);
    const startMs = environment.now();
    let watch = holder > 0 && timeoutMs > 0 ? this.#watch(index, holder, startMs) : undefined;
    const hasAcquired = this.#take(index, timeoutMs);
    const turnsNow = this.#read(index, UserLockWord.turns);
    if (hasAcquired) this.#words[index * this.#stride + UserLockWord.turns] = turnsNow + 1;
    if (turnsNow !== turns && timeoutMs > 0) watch ??= this.#watch(index, this.#lastHolder, startMs);
    if (watch === undefined) this.#probe.tried(index, hasAcquired);
    else watch.end(hasAcquired);
    return hasAcquired;
  }

  #watch(index: number, holder: number, sinceMs: number): WaitWatch {
    const watch = new WaitWatch(this.#probe, index, true);
    watch.sees(holder, sinceMs);
    return watch;
  }
}
