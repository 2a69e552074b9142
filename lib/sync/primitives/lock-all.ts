/*
 * Every call that waits takes its locks in the order of their keys, which all threads agree on, so no two calls can
 * deadlock. A call that finds all its locks free needs no order, and so first tries that.
 */
import { invalidOption } from '../../errors.js';
import { environment } from '../core/environment.js';
import { beginTaking, grantToAwaiter, type Taking } from '../diagnostics/lock-order.js';
import { checkLock, Lock, type LockOptions } from './lock.js';
import { grabPair } from './lock-pair.js';
import { checkWaitOptions, createGuard, type Guard } from './primitive.js';

/** The newest of one call's holds. */
interface Hold {
  readonly lock: Lock;
  /** Its number among the lock's guards. */
  guard: number;
  /** Ends it, if it is a task's. */
  readonly endForTask: (() => void) | undefined;
  readonly earlier: Hold | undefined;
}

function end({ lock, guard, endForTask }: Hold): void {
  if (endForTask) endForTask();
  else if (lock.guards.end(guard)) lock.unlock();
}

/** A lock that the user has released already throws, and must not keep the others held. */
function release(newest: Hold | undefined): void {
  for (let hold = newest; hold !== undefined; hold = hold.earlier) {
    try {
      end(hold);
    } catch (error) {
      releaseAfterError(hold.earlier);
      throw error;
    }
  }
}

function releaseAfterError(newest: Hold | undefined): void {
  try {
    release(newest);
  } catch {
    // The first error is the one to report.
  }
}

/** Takes all the locks if they are free and plain, and else none. A repeat is not free, as this thread then holds it. */
function grabAll(locks: readonly unknown[]): Hold | undefined {
  let newest: Hold | undefined;
  for (let index = 0; index < locks.length; index++) {
    const lock = locks[index];
    if (!(lock instanceof Lock && lock.mayBlock && !lock.checksOrder && !lock.isShared && lock.grab(false))) {
      for (let hold = newest; hold !== undefined; hold = hold.earlier) hold.lock.backOut();
      return undefined;
    }
    newest = { lock, guard: 0, endForTask: undefined, earlier: newest };
  }
  // Only now are they holds, to a profile and to a condition.
  for (let hold = newest; hold !== undefined; hold = hold.earlier) {
    hold.lock.acquired();
    hold.guard = hold.lock.guards.begin();
  }
  return newest;
}

/** The locks of one call, in the order to take them. */
class Order {
  readonly #locks: readonly { readonly lock: Lock; readonly key: number }[];
  readonly #options: LockOptions | undefined;
  readonly #deadline: number | undefined;
  #next = 0;

  constructor(locks: Iterable<Lock>, options: LockOptions | undefined) {
    if (typeof locks?.[Symbol.iterator] !== 'function') throw invalidOption('the locks', 'an array', typeof locks);
    checkWaitOptions(options);
    this.#options = options;
    this.#locks = [...locks]
      .map((lock) => ({ lock, key: checkLock(lock).key }))
      .sort((a, b) => a.key - b.key || Number(a.lock.isShared) - Number(b.lock.isShared));
    this.#deadline = options?.timeoutMs === undefined ? undefined : environment.now() + options.timeoutMs;
  }

  /** Begins the order check of a task's call, for each lock that has it, while the caller is still on the stack. */
  beginTakings(): Map<Lock, Taking> {
    const takings = new Map<Lock, Taking>();
    for (const { lock } of this.#locks) {
      const taking = lock.checksOrder && !takings.has(lock) && beginTaking(lock, lockAllAsync, true);
      if (taking) takings.set(lock, { ...taking, under: [...taking.under, ...takings.values()] });
    }
    return takings;
  }

  /** The call's options, with what is left of its timeout. */
  get options(): LockOptions | undefined {
    if (this.#deadline === undefined) return this.#options;
    return { ...this.#options, timeoutMs: Math.max(0, Math.ceil(this.#deadline - environment.now())) };
  }

  /** The next lock. The caller takes it before asking again. */
  next(): Lock | undefined {
    for (let each = this.#locks[this.#next++]; each; each = this.#locks[this.#next++]) {
      const { lock, key } = each;
      // The same lock again, or the read side of one just taken for writing. A key alone is no proof, as bytes can be copied.
      const hasLastKey = this.#next > 1 && key === this.#locks[this.#next - 2]?.key;
      if (!(hasLastKey && (lock.isHeld || lock.raw.owner === environment.thread))) return lock;
    }
    return undefined;
  }
}

function takeInOrder(order: Order): Hold | undefined {
  let newest: Hold | undefined;
  try {
    for (let lock = order.next(); lock; lock = order.next()) {
      const { options } = order;
      lock.checkBlocking('lockAll', options);
      if (lock.checksOrder) lock.lockFrom(lockAll, options);
      else lock.lock(options);
      newest = { lock, guard: lock.guards.begin(), endForTask: undefined, earlier: newest };
    }
  } catch (error) {
    release(newest);
    throw error;
  }
  return newest;
}

/**
 * Blocks until this thread holds all the locks: mutexes and sides of RwLocks, in any order, repeats allowed. If it throws,
 * it holds none. The timeout is for all of them together.
 *
 * @example
 * using both = lockAll([from.mutex, to.mutex]);
 * transfer(from, to);
 */
export function lockAll(locks: Iterable<Lock>, options?: LockOptions): Guard {
  const isPlain = options === undefined && Array.isArray(locks);
  return (isPlain && locks.length === 2 && grabPair(locks[0], locks[1])) || takeAll(locks, options, isPlain);
}

function takeAll(locks: Iterable<Lock>, options: LockOptions | undefined, isPlain: boolean): Guard {
  const newest = (isPlain && grabAll(locks as Lock[])) || takeInOrder(new Order(locks, options));
  return createGuard(() => release(newest));
}

/**
 * `lockAll` without blocking.
 *
 * @example
 * using both = await lockAllAsync([from.mutex, to.mutex], { timeoutMs: 1000 });
 */
export function lockAllAsync(locks: Iterable<Lock>, options?: LockOptions): Promise<Guard> {
  // No async function, since the order check must know the very promise that the caller awaits.
  try {
    const order = new Order(locks, options);
    const takings = order.beginTakings();
    const taken = takeInOrderAsync(order, takings);
    if (takings.size > 0) grantToAwaiter([...takings.values()], taken);
    return taken;
  } catch (error) {
    return Promise.reject(error);
  }
}

async function takeInOrderAsync(order: Order, takings: ReadonlyMap<Lock, Taking>): Promise<Guard> {
  let newest: Hold | undefined;
  const take = (lock: Lock): Promise<void> =>
    lock.takeForTask(takings.get(lock), order.options, () => {
      newest = { lock, guard: 0, endForTask: lock.taskHold(), earlier: newest };
    });
  try {
    for (let lock = order.next(); lock; lock = order.next()) await take(lock);
  } catch (error) {
    release(newest);
    throw error;
  }
  return createGuard(() => release(newest));
}
