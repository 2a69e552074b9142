import { checkKeys, LockError } from '../errors.js';
import { takePlain } from './arena.js';
import type { Suspects } from './guarded-holds.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from './handle.js';
import { checkLock, type Lock, type LockOptions } from './lock.js';
import {
  checkWaitOptions,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
} from './primitive.js';
import { ring, type Steps, TaskLine, Wait } from './wait.js';

// A condition's words count its notifications. A waiter reads one before it unlocks, and waits for it to change.
const FOR_THREADS = 0; // blocking waiters sleep here
const FOR_TASKS = 1; // async waiters sleep here and all wake, since a busy or aborted one would swallow a single wake-up
const CONDITION_WORDS = 2;

/** Options for `new Condition`. */
export type ConditionOptions = PrimitiveOptions;

/** Stands for a `Condition` in another thread. */
export type ConditionHandle = Handle<'Condition'>;

/** Lets threads wait for a change in what a lock guards. A wait can end with no such change, so wait in a loop. */
export class Condition extends Primitive {
  /** A task that began to wait later has seen no older count, so it has nothing to wake for until those ahead have. */
  readonly #line = new TaskLine();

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
      this.block(options, (wait) => this.#awaitNotice(wait, FOR_THREADS, seen));
    } finally {
      try {
        lock.lock({ recover: options?.recover, blockMainThread: true });
      } catch (error) {
        throwLost(lock, hold, error);
      }
      lock.guards.regain(hold);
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
      await wait.runAsync(this.#awaitNotice(wait, FOR_TASKS, seen), options?.signal, this.#line, whenLate);
    } finally {
      await lock.lockAsync({ recover: options?.recover }).catch((error) => throwLost(lock, hold, error));
      lock.guards.regain(hold);
    }
  }

  /** Wakes at least one waiter. The others may follow, so that the notice survives the death of the one woken. */
  notifyOne(): void {
    this.#notify(1);
  }

  /** Wakes every waiter. */
  notifyAll(): void {
    this.#notify(Number.POSITIVE_INFINITY);
  }

  #notify(count: number): void {
    const { words, at } = this.site;
    Atomics.add(words, at + FOR_THREADS, 1);
    Atomics.notify(words, at + FOR_THREADS, count);
    ring(words, at + FOR_TASKS);
  }

  /** Sets the caller's guard aside, since other tasks may take the lock during the wait. */
  #takeHold(lock: Lock): Suspects {
    checkLock(lock);
    if (!lock.isHeld) throw new LockError('ERR_NOT_OWNER', `waiting on ${this.label} needs ${lock.label} to be held`);
    return lock.guards.setAside();
  }

  #readAndUnlock(lock: Lock, counter: number): number {
    const seen = this.load(counter);
    lock.unlock();
    return seen;
  }

  *#awaitNotice(wait: Wait, counter: number, seen: number): Steps<void> {
    while (this.load(counter) === seen) {
      if (wait.isOver) this.timedOut(wait);
      yield { words: this.site.words, at: this.site.at + counter, value: seen, subject: this };
    }
  }
}

function throwLost(lock: Lock, hold: Suspects, error: unknown): never {
  lock.guards.lose(hold);
  throw error;
}
