import { InputError, toErrorData } from '../../../errors.js';
import type { LockCaller, LockDefinition } from '../../../sync/index.js';
import {
  currentThread,
  environment,
  isHomeProfiled,
  LINE_WORDS,
  lockWords,
  Probe,
  WaitWatch,
} from '../../../sync/internal.js';
import { figure } from '../../../text/index.js';
import type { WorldLocks } from './locks.js';

/** Each lock's record. After the last comes one word, the key of them all. */
const enum UserLockWord {
  /** The thread that holds it, or minus the one that held it last. */
  holder,
  /** The holder's number as the definition knows it, so that another thread can unlock in its name. */
  holderNumber,
  /** While profiling: raised by each acquisition. */
  turns,
  /** The words of the user's definition. */
  own,
}

/** How long a timed wait pauses between tries. A user's lock has no timed wait of its own. */
const RETRY_MS = 0.2;

/** The most memory for all of a world's locks together. */
const MOST_BYTES = 2 ** 31;

/** The memory of a world's locks, as it is sent to threads. */
export interface UserLocksMemory {
  readonly buffer: SharedArrayBuffer;
  /** The words from one lock's record to the next. */
  readonly stride: number;
  /** How many threads share the locks. */
  readonly threads: number;
}

/** A world's locks, each an instance of a user's own `defineLock`. */
export class UserLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #definition: LockDefinition;
  /** Undefined on the main thread, which takes no lock. */
  readonly #caller: LockCaller | undefined;
  readonly #threads: number;
  readonly #words: Int32Array;
  readonly #stride: number;
  readonly #count: number;
  readonly #probe: Probe;
  /** Who had the lock that this thread took last, just before it. */
  #lastHolder = 0;

  /** The memory for `count` locks that `threads` threads share, each set up by the definition. */
  static allocate(definition: LockDefinition, count: number, threads: number): UserLocksMemory {
    const stride = Math.ceil((UserLockWord.own + lockWords(definition, threads)) / LINE_WORDS) * LINE_WORDS;
    const bytes = (count * stride + 1) * Int32Array.BYTES_PER_ELEMENT;
    if (bytes > MOST_BYTES) {
      const need = `${figure(count)} of this lock for ${threads} threads would take ${(bytes / 2 ** 30).toFixed(1)} GiB`;
      throw new InputError('ERR_LIMIT', `a world's locks take at most 2 GiB, and ${need}: use fewer places or threads`);
    }
    const buffer = new SharedArrayBuffer(bytes);
    const words = new Int32Array(buffer);
    const sharing = Object.freeze({ threads });
    try {
      for (let index = 0; index < count; index++) definition.init?.(words, index * stride + UserLockWord.own, sharing);
    } catch (cause) {
      throw new InputError('ERR_INVALID_LOCK', `a lock's init threw: ${toErrorData(cause).message}`, { cause });
    }
    words[count * stride] = environment.threads.newKey();
    return { buffer, stride, threads };
  }

  /** `thread` is this thread's number. The main thread has none: it only looks, and unlocks for the dead. */
  constructor(definition: LockDefinition, { buffer, stride, threads }: UserLocksMemory, thread: number | undefined) {
    this.#definition = definition;
    this.#caller = thread === undefined ? undefined : Object.freeze({ thread, threads });
    this.#threads = threads;
    this.#words = new Int32Array(buffer);
    this.#stride = stride;
    this.#count = Math.floor(this.#words.length / this.#stride);
    this.#probe = new Probe(environment.threads, {
      extent: this.#count,
      keyOf: () => this.key,
      nameOf: (index) => this.nameOf(index),
      holderOf: (index) => this.holderOf(index),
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

  holderOf(index: number): number {
    return Math.max(0, this.#read(index, UserLockWord.holder));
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
    this.#release(index, this.#ownCaller());
  }

  /**
   * Unlocks under the dead thread's number. That can't mend a death inside the definition's own code, nor a lock that
   * keeps its holder's state outside its words; the scheduler notices the stall that follows.
   */
  releaseAllOf(owner: number): void {
    for (let index = 0; index < this.#count; index++) {
      if (this.#read(index, UserLockWord.holder) !== owner) continue;
      try {
        this.#release(index, { thread: this.#read(index, UserLockWord.holderNumber), threads: this.#threads });
      } catch {
        // The lock stays held.
      }
    }
  }

  #read(index: number, word: UserLockWord): number {
    return this.#words[index * this.#stride + word] as number;
  }

  #ownCaller(): LockCaller {
    if (this.#caller === undefined) throw new Error("only a player's thread has a number to lock with");
    return this.#caller;
  }

  #release(index: number, holder: LockCaller): void {
    const record = index * this.#stride;
    if (isHomeProfiled()) this.#probe.releasing(index);
    this.#words[record + UserLockWord.holder] = -currentThread();
    this.#definition.unlock(this.#words, record + UserLockWord.own, holder);
  }

  #take(index: number, timeoutMs: number): boolean {
    const caller = this.#ownCaller();
    const record = index * this.#stride;
    const holder = record + UserLockWord.holder;
    if (this.#definition.tryLock === undefined || timeoutMs === Number.POSITIVE_INFINITY) {
      this.#definition.lock(this.#words, record + UserLockWord.own, caller);
    } else {
      const deadline = performance.now() + timeoutMs;
      while (!this.#definition.tryLock(this.#words, record + UserLockWord.own, caller)) {
        if (performance.now() >= deadline) return false;
        Atomics.wait(this.#words, holder, Atomics.load(this.#words, holder), RETRY_MS);
      }
    }
    this.#lastHolder = Math.abs(this.#words[holder] as number);
    this.#words[record + UserLockWord.holderNumber] = caller.thread;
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
