// The mutex algorithm, on bare words. Mutex, LockTable, RwLock and Channel are built on it.
import { LockError } from '../../errors.js';
import type { Block } from './arena.js';
import { toTicks } from './claims.js';
import { environment } from './environment.js';
import { describeThread, homeThreads } from './home.js';
import { LOOK_AGAIN, MutexWaiter, type OnDeadOwner } from './mutex-waiter.js';
import { BELL, CLAIMED, FREED, KEY, LISTENERS, OWNER, QUEUED, SLEEPERS, STATE } from './mutex-words.js';
import { wakeOwnTasks } from './sleeping-tasks.js';
import { PROFILES, type ThreadTable } from './thread-table.js';
import { ring, type Steps, Wait } from './wait.js';

export { type OnDeadOwner, relockError, TIMED_OUT } from './mutex-waiter.js';
export { MUTEX_WORDS, OWNER } from './mutex-words.js';

/**
 * How blocking waiters take turns.
 * - `adaptive`: a running thread may overtake sleepers, until one of them has waited a millisecond.
 * - `fair`: first in, first out. Each contended hand-over wakes a thread, so it is slower.
 * - `spin`: waiters never sleep and have no order. For very short holds, with a core for each thread.
 */
export type MutexPolicy = 'adaptive' | 'fair' | 'spin';
export const POLICIES: readonly MutexPolicy[] = ['adaptive', 'fair', 'spin'];

/** `wasm` makes an uncontended lock and unlock through WebAssembly, where it can. `atomics` never does. */
export type Backend = 'wasm' | 'atomics';
export const BACKENDS: readonly Backend[] = ['wasm', 'atomics'];

const homeTableWords = homeThreads.words;

/**
 * Whether a waiter may `spinToTake` the mutex at this address, which is negative outside the home memory. A fair lock is
 * queued for at once, and a profile must see each wait from its start.
 */
export function maySpin(address: number, policy: MutexPolicy): boolean {
  return address >= 0 && policy !== 'fair' && homeTableWords[PROFILES] === 0 && environment.spinRounds > 0;
}

/** What a mutex belongs to. */
interface Subject {
  readonly label: string;
  /** Called when this thread has released the mutex, and is about to wake its waiters. */
  waking?(): void;
}

export class RawMutex {
  readonly words: Int32Array;
  readonly at: number;
  readonly threads: ThreadTable;
  readonly policy: MutexPolicy;
  readonly #subject: Subject;

  constructor({ words, at }: Block, threads: ThreadTable, policy: MutexPolicy, subject: Subject) {
    this.words = words;
    this.at = at;
    this.threads = threads;
    this.policy = policy;
    this.#subject = subject;
  }

  get label(): string {
    return this.#subject.label;
  }

  get owner(): number {
    return Atomics.load(this.words, this.at + STATE) & OWNER;
  }

  /** Whether nobody holds the lock or has announced a wait for it. */
  get isIdle(): boolean {
    return Atomics.load(this.words, this.at + STATE) === 0;
  }

  /** A number that is the same for this lock in every thread, and differs between locks. */
  get key(): number {
    return this.threads.keyAt(this.words, this.at + KEY);
  }

  /** Takes the lock if it is idle. */
  grab(): boolean {
    return Atomics.compareExchange(this.words, this.at + STATE, 0, environment.thread) === 0;
  }

  /** `acquire` with no time to wait. */
  tryAcquire(onDeadOwner: OnDeadOwner): number {
    const wait = new Wait(false, 0);
    return wait.run(this.acquire(wait, onDeadOwner));
  }

  /** The slow path. It gives `TIMED_OUT`, or else the dead owner that it replaced, or 0. */
  *acquire(wait: Wait, onDeadOwner: OnDeadOwner): Steps<number> {
    const waiter = new MutexWaiter(this, wait, onDeadOwner);
    try {
      for (;;) {
        const next = waiter.step();
        if (typeof next !== 'number') yield next;
        else if (next !== LOOK_AGAIN) return next;
      }
    } finally {
      waiter.leave();
    }
  }

  /** Releases the lock, which this thread must hold. */
  release(): void {
    const me = environment.thread;
    const state = Atomics.compareExchange(this.words, this.at + STATE, me, 0);
    if (state === me || this.releaseFor(me, state)) return;
    const holder = (state & OWNER) === 0 ? 'it is not locked' : `${describeThread(state & OWNER)} holds it`;
    throw new LockError('ERR_NOT_OWNER', `${describeThread(me)} cannot unlock ${this.label}: ${holder}`);
  }

  /** Releases the lock if `owner` holds it, given a recent reading of STATE. */
  releaseFor(owner: number, recentState: number): boolean {
    const { words, at } = this;
    for (let state = recentState; (state & OWNER) === owner; ) {
      if (state & CLAIMED) Atomics.store(words, at + FREED, toTicks(environment.now()));
      const seen = Atomics.compareExchange(words, at + STATE, state, state & (CLAIMED | QUEUED));
      if (seen === state) {
        if (state & (SLEEPERS | LISTENERS) && owner === environment.thread) this.#subject.waking?.();
        if (state & LISTENERS) {
          ring(words, at + BELL);
          wakeOwnTasks(at + BELL);
        }
        if (state & SLEEPERS) Atomics.notify(words, at + STATE, 1);
        return true;
      }
      state = seen;
    }
    return false;
  }

  /** Undoes a take-over whose repair failed, so that the next thread learns of the death too. */
  returnTo(deadOwner: number): void {
    Atomics.xor(this.words, this.at + STATE, environment.thread ^ deadOwner);
    this.wakeAll();
  }

  /** Makes every waiter look again. */
  wakeAll(): void {
    ring(this.words, this.at + BELL);
    Atomics.notify(this.words, this.at + STATE);
  }
}
