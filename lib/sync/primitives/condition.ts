import { checkKeys, LockError } from '../../errors.js';
import { takePlain } from '../core/arena.js';
import type { GuardedHolds, Suspects } from '../core/guarded-holds.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from '../core/handle.js';
import { addTaskHold, type TaskHold, takeTaskHolds } from '../core/task-holds.js';
import { type Steps, TaskLine, Wait } from '../core/wait.js';
import { checkLock, type Lock, type LockOptions } from './lock.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
} from './primitive.js';

// A condition's words count its notifications. A waiter reads one before it unlocks, and waits for it to change.
const FOR_THREADS = 0; // blocking waiters sleep here
const FOR_TASKS = 1; // each thread's first async waiter sleeps here. All wake, since a busy one would swallow a single wake-up
const CONDITION_WORDS = 2;
/** What `notifyAll` adds to FOR_TASKS. It is odd, so that the count takes as long to wrap round to a value as by ones. */
const NOTICES_FOR_ALL = 2 ** 20 + 1;

/** What was known of the hold that a wait has given up. */
interface HoldAside {
  readonly guards: GuardedHolds;
  readonly suspects: Suspects;
  readonly taskHolds: readonly TaskHold[];
}

/** Options for `new Condition`. */
export type ConditionOptions = PrimitiveOptions;

/** Stands for a `Condition` in another thread. */
export type ConditionHandle = Handle<'Condition'>;

/**
 * Lets threads wait for a change in what a lock guards. A wait can end with no such change, so wait in a loop.
 *
 * @example
 * const notEmpty = new Condition();
 * mutex.withLock(() => {
 *   while (jobs[0] === 0) notEmpty.wait(mutex);
 *   jobs[0]--;
 * });
 */
export class Condition extends Primitive {
  /** A task that began to wait later has seen no older count, so it has nothing to wake for until those ahead have. */
  readonly #line = new TaskLine(this.site.id);

  constructor(options?: ConditionOptions);
  /** @internal */
  constructor(options: ConditionOptions, received: Site);
  constructor(options: ConditionOptions = {}, received?: Site) {
    checkKeys('the options of a Condition', options, PRIMITIVE_KEYS);
    super('Condition', received ?? siteOf(takePlain(CONDITION_WORDS)), options);
  }

  /** The condition that `handle` stands for. */
  static from(handle: ConditionHandle, options?: LocalOptions): Condition {
    const site = openHandle('Condition', handle);
    return new Condition(receivedOptions(handle, options), site);
  }

  /** Plain data for `Condition.from` in any thread. */
  get handle(): ConditionHandle {
    return toHandle('Condition', this.name, this.site);
  }

  /**
   * Releases `lock`, blocks until notified, and takes `lock` again, also before a timeout is thrown. If taking it throws,
   * as `ERR_OWNER_DIED` does without `recover`, it is not held, and `withLock` or its guard won't release it.
   */
  wait(lock: Lock, options?: LockOptions): void {
    this.checkBlocking('wait', options);
    const hold = this.#takeHold(lock);
    const seen = this.#readAndUnlock(lock, FOR_THREADS);
    try {
      this.block(options, (wait) => this.#awaitNotice(wait, seen));
    } finally {
      try {
        lock.lockFrom(this.wait, { recover: options?.recover, blockMainThread: true });
      } catch (error) {
        throwLost(hold, error);
      }
      regain(lock, hold);
    }
  }

  /** `wait` without blocking. It also takes `lock` again before rejecting for an abort. */
  async waitAsync(lock: Lock, options?: LockOptions): Promise<void> {
    checkWaitOptions(options);
    const hold = this.#takeHold(lock);
    const seen = this.#readAndUnlock(lock, FOR_TASKS);
    try {
      const wait = new Wait(false, options?.timeoutMs);
      // A task's timer may fire before those ahead of it have heard a notice that came in time.
      const whenLate = (): void => {
        if (this.load(FOR_TASKS) === seen) this.timedOut(wait);
      };
      const steps = this.#awaitOwnNotice(wait, seen);
      await wait.runAsync(steps, { signal: options?.signal, line: this.#line, whenLate, enter() {} });
    } finally {
      await lock
        .lockAsyncFrom(this.waitAsync, { recover: options?.recover }, () => regain(lock, hold))
        .catch((error) => throwLost(hold, error));
    }
  }

  /** Wakes at least one waiter. The others may follow, so that the notice survives the death of the one woken. */
  notifyOne(): void {
    this.#notify(1, 1);
  }

  /** Wakes every waiter. */
  notifyAll(): void {
    this.#notify(Number.POSITIVE_INFINITY, NOTICES_FOR_ALL);
  }

  #notify(threads: number, tasks: number): void {
    const { words, at } = this.site;
    Atomics.add(words, at + FOR_THREADS, 1);
    Atomics.notify(words, at + FOR_THREADS, threads);
    Atomics.add(words, at + FOR_TASKS, tasks);
    Atomics.notify(words, at + FOR_TASKS);
  }

  /** Sets the caller's guard aside, since other tasks may take the lock during the wait. */
  #takeHold(lock: Lock): HoldAside {
    checkLock(lock);
    if (!lock.isHeld) throw new LockError('ERR_NOT_OWNER', `waiting on ${this.label} needs ${lock.label} to be held`);
    const taskHolds = takeTaskHolds(lock.id);
    // A shared lock's task holds may be other readers'.
    const { guards } = lock.isShared ? lock : (taskHolds[0] ?? lock);
    return { guards, suspects: guards.setAside(), taskHolds };
  }

  #readAndUnlock(lock: Lock, counter: number): number {
    const seen = this.load(counter);
    lock.unlock();
    return seen;
  }

  *#awaitNotice(wait: Wait, seen: number): Steps<void> {
    while (this.load(FOR_THREADS) === seen) {
      if (wait.isOver) this.timedOut(wait);
      yield { words: this.site.words, at: this.site.at + FOR_THREADS, value: seen, subject: this };
    }
  }

  /**
   * Each notice serves one task of a thread, and the line's note is the count up to which they are used. Waking all would
   * cost the square of their number. Those passed over still follow, as blocked threads do, but one at each recheck.
   */
  *#awaitOwnNotice(wait: Wait, seen: number): Steps<void> {
    for (let mayFollow = false; ; ) {
      const count = this.load(FOR_TASKS);
      const unused = Math.min((count - seen) >>> 0, (count - (this.#line.note ?? seen)) >>> 0);
      if (unused > 0) {
        this.#line.note = (count - unused + 1) | 0;
        return;
      }
      const isPassedOver = count !== seen;
      if (isPassedOver && (mayFollow || wait.isOver)) return;
      if (wait.isOver) this.timedOut(wait);
      mayFollow = isPassedOver;
      yield { words: this.site.words, at: this.site.at + FOR_TASKS, value: count, subject: this };
    }
  }
}

function regain(lock: Lock, { guards, suspects, taskHolds }: HoldAside): void {
  const isGuardLeft = guards.regain(suspects);
  // Which reader has waited is unknown, and others may still be waiting, so read holds stay open to `unlock`.
  if (lock.isShared) return;
  // An async `recover` has a task's hold, but no guard.
  if (!isGuardLeft || taskHolds.some(({ isOver }) => isOver)) {
    lock.unlock();
    throw guards.abandonedError();
  }
  for (const hold of taskHolds) addTaskHold(lock.id, hold);
}

function throwLost({ guards, suspects }: HoldAside, error: unknown): never {
  guards.lose(suspects);
  throw error;
}
