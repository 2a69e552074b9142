// Every call takes its locks in the order of their keys, which all threads agree on, so no two calls can deadlock.
import { invalidOption } from '../errors.js';
import { environment } from './environment.js';
import { checkLock, type Lock, type LockOptions } from './lock.js';
import { checkWaitOptions, createGuard, type Guard } from './primitive.js';

/** One call's progress through its locks. */
class Takings {
  readonly #locks: readonly { readonly lock: Lock; readonly key: number }[];
  readonly #options: LockOptions | undefined;
  readonly #releases: (() => void)[] = [];

  constructor(locks: Iterable<Lock>, options: LockOptions | undefined) {
    if (typeof locks?.[Symbol.iterator] !== 'function') throw invalidOption('the locks', 'an array', typeof locks);
    checkWaitOptions(options);
    this.#options = options;
    this.#locks = Array.from(locks, (lock) => ({ lock, key: checkLock(lock).key })).sort(
      (a, b) => a.key - b.key || Number(a.lock.isShared) - Number(b.lock.isShared),
    );
  }

  /** Each lock still to take, with what is left of the timeout. The caller takes it before asking for the next. */
  *[Symbol.iterator](): Generator<readonly [Lock, LockOptions | undefined], void, void> {
    const timeoutMs = this.#options?.timeoutMs;
    const deadline = timeoutMs === undefined ? undefined : environment.now() + timeoutMs;
    let lastKey = 0;
    for (const { lock, key } of this.#locks) {
      // The same lock again, or the read side of one just taken for writing. A key alone is no proof, as bytes can be copied.
      if (key === lastKey && (lock.isHeld || lock.raw.owner === environment.thread)) continue;
      lastKey = key;
      const leftMs = deadline === undefined ? undefined : Math.max(0, Math.ceil(deadline - environment.now()));
      yield [lock, leftMs === undefined ? this.#options : { ...this.#options, timeoutMs: leftMs }];
      this.#releases.push(lock.guardHold());
    }
  }

  /** A lock that the user has released already throws, and must not keep the others held. */
  release(): void {
    const errors: unknown[] = [];
    for (const release of this.#releases.toReversed()) {
      try {
        release();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}

/**
 * Blocks until this thread holds all the locks: mutexes and sides of RwLocks, in any order, repeats allowed. If it throws,
 * it holds none. The timeout is for all of them together.
 */
export function lockAll(locks: Iterable<Lock>, options?: LockOptions): Guard {
  const takings = new Takings(locks, options);
  try {
    for (const [lock, each] of takings) {
      lock.checkBlocking('lockAll', each);
      lock.lock(each);
    }
  } catch (error) {
    takings.release();
    throw error;
  }
  return createGuard(() => takings.release());
}

/** `lockAll` without blocking. */
export async function lockAllAsync(locks: Iterable<Lock>, options?: LockOptions): Promise<Guard> {
  const takings = new Takings(locks, options);
  try {
    for (const [lock, each] of takings) await lock.lockAsync(each);
  } catch (error) {
    takings.release();
    throw error;
  }
  return createGuard(() => takings.release());
}
