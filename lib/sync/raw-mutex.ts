// The mutex algorithm, on bare words. Mutex, LockTable, RwLock and Channel are built on it.
import { LockError } from '../errors.js';
import type { Block } from './arena.js';
import { environment } from './environment.js';
import { FairQueue } from './fair-queue.js';
import { describeThread } from './home.js';
import { MAX_THREAD, type ThreadTable } from './thread-table.js';
import { ring, type Steps, Wait } from './wait.js';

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

// A mutex's words. All zeros is a free mutex.
const STATE = 0; // the owner and flags, below
const BELL = 1; // raised to wake the LISTENERS
const CLAIM = 2; // while CLAIMED: when the heir began to wait
const FREED = 3; // while CLAIMED and without an owner: when the lock was released
const KEY = 4; // the lock's identity, given when first needed
const TICKET = 5; // the next place in the fair queue
export const MUTEX_WORDS = 6;

/*
 * STATE. The fast path swaps 0 for a thread's id and back, so any flag sends both lock and unlock here.
 *
 *   bits       meaning                                          set by               cleared by
 *   OWNER      the holder. A dead one stays until it is         the acquirer         the release
 *              taken over, which is how others learn of it
 *   SLEEPERS   blocking waiters may sleep on STATE              a waiter             the release, which wakes one
 *   LISTENERS  async waiters, the heir or the first of the      a waiter             the release, which wakes all
 *              fair queue may sleep on BELL
 *   CLAIMED    once free, the lock is kept for the heir         a starved waiter     an acquirer; a leaving heir
 *   QUEUED     once free, it is kept for the fair queue         a queued waiter      an acquirer, if none is left
 *
 * A thread that has slept on STATE may have taken the only wake-up, so it sets SLEEPERS again whatever it does next.
 * Async waiters keep off STATE, because a busy or aborted one would swallow that wake-up.
 * Only a thread itself ever makes it the owner, so one that dies while waiting owns nothing.
 */
export const OWNER = MAX_THREAD;
const SLEEPERS = 1 << 27;
const LISTENERS = 1 << 28;
const CLAIMED = 1 << 29;
const QUEUED = 1 << 30;

/**
 * Overtaking keeps a lock busy while sleepers wake, but could starve one. So a waiter that has been overtaken for
 * `environment.starvedMs` claims the lock and becomes its heir; only an older waiter can displace it. The claim holds
 * only for a lease after the release, since the heir may be dead, or an async task whose thread is busy. The lease grows
 * with the heir's wait, or a thread that is always a little too slow, such as a loaded server's, would never get its turn.
 */
const LEASE_MS = 2;
const LEASE_SHARE_OF_WAIT = 1 / 4;
const LONGEST_LEASE_MS = 50;

/**
 * Before it sleeps, a waiter looks again `LOOKS` times. The first is almost at once, for threads that take turns tend to meet
 * just before a release. The rest are a third of a microsecond apart: each look takes the lock's cache line from the holder,
 * which must fetch it back to unlock, and between distant cores that takes longer than a short section does.
 */
const LOOKS = 8;
/** The round of `environment.pause` that lasts so long. */
const PAUSE = 3;

/** Times in shared words are in sixteenths of a millisecond, and wrap. */
const TICKS_PER_MS = 16;
const toTicks = (ms: number): number => (ms * TICKS_PER_MS) | 0;

/** What `acquire` returns when the time ran out. Otherwise it returns the dead owner that it replaced, or 0. */
export const TIMED_OUT = -1;

/** Decides about a dead owner: true takes the lock over, false goes on waiting, and a throw ends the wait. */
export type OnDeadOwner = (owner: number) => boolean;

export class RawMutex {
  readonly words: Int32Array;
  readonly at: number;
  readonly threads: ThreadTable;
  readonly policy: MutexPolicy;
  readonly #subject: { readonly label: string };

  constructor({ words, at }: Block, threads: ThreadTable, policy: MutexPolicy, subject: { readonly label: string }) {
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

  /** The slow path. One loop serves every policy, since they differ only in who may take a free lock and where to sleep. */
  *acquire(wait: Wait, onDeadOwner: OnDeadOwner): Steps<number> {
    const { words, at, threads } = this;
    const me = environment.thread;
    const spinRounds = wait.blocks && environment.spinRounds > 0 ? LOOKS : 0;
    const neverSleeps = wait.blocks && this.policy === 'spin';
    const queue = wait.blocks && this.policy === 'fair' ? this.#joinQueue() : undefined;
    let round = 0;
    let duty = 0;
    let hasClaimed = false;
    let acquired = false;
    try {
      for (;;) {
        // A bell is read before the things that it announces, so that no ring is missed.
        const queueBell = queue ? Atomics.load(threads.words, queue.bellAt) : 0;
        const isBehind = queue !== undefined && !queue.isMyTurn(wait.isRecheck);
        const mayListen = queue ? !isBehind : hasClaimed || !(wait.blocks || wait.isOver);
        const bell = mayListen ? Atomics.load(words, at + BELL) : 0;
        const state = Atomics.load(words, at + STATE);
        const owner = state & OWNER;
        if (owner === me && wait.blocks) throw relockError(this.label);

        const isSpinning = round < spinRounds && !isBehind;
        let isFree = owner === 0;
        if (!isFree && !isSpinning && owner !== me && environment.hasEnded(owner, threads, wait.isRecheck)) {
          // It may have unlocked and then ended since STATE was read.
          if (this.owner !== owner) continue;
          isFree = onDeadOwner(owner);
          if (!isFree && this.owner !== owner) continue;
        }

        const isStarved = wait.waitedMs >= environment.starvedMs && !neverSleeps;
        const isClaimed = (state & CLAIMED) !== 0;
        const seniority = isClaimed && isStarved ? (Atomics.load(words, at + CLAIM) - sinceOf(wait)) | 0 : -1;
        const isHeir = seniority >= 0;
        if (isFree && !isBehind && (isHeir || !this.#isKept(state, queue !== undefined, wait))) {
          const taken = me | duty | (state & (SLEEPERS | LISTENERS));
          if (Atomics.compareExchange(words, at + STATE, state, taken) !== state) continue;
          acquired = true;
          if (!queue && state & QUEUED) this.#callNext(new FairQueue(threads, this.key), true);
          return owner;
        }

        if (isStarved && !queue && !wait.isOver && (!isClaimed || seniority > 0)) {
          // The flag comes first: then whoever wrote CLAIM last is still here to use it or clear it.
          if (Atomics.compareExchange(words, at + STATE, state, state | CLAIMED) !== state) continue;
          Atomics.store(words, at + CLAIM, sinceOf(wait));
          hasClaimed = true;
          round = 0;
          continue;
        }
        if (isSpinning) {
          environment.pause(round++ === 0 ? 0 : PAUSE);
          continue;
        }

        wait.blockedBy(owner, this);
        if (wait.isOver && duty === 0) return TIMED_OUT;
        round = 0;
        if (neverSleeps) {
          environment.pause(0);
          yield;
          continue;
        }
        const listens = mayListen && (!wait.blocks || queue !== undefined || isHeir);
        const flagged = state | duty | (queue ? QUEUED : 0) | (listens ? LISTENERS : queue ? 0 : SLEEPERS);
        if (flagged !== state && Atomics.compareExchange(words, at + STATE, state, flagged) !== state) {
          round = spinRounds;
          continue;
        }
        if (wait.isOver) return TIMED_OUT;
        const about = { subject: this, holder: owner, recheckMs: isFree && isClaimed ? LEASE_MS : undefined };
        if (listens) yield { words, at: at + BELL, value: bell, ...about };
        else if (queue) yield { words: threads.words, at: queue.bellAt, value: queueBell, ...about };
        else {
          duty = SLEEPERS;
          yield { words, at: at + STATE, value: flagged, ...about };
        }
      }
    } finally {
      wait.unblocked();
      if (queue) {
        queue.leave();
        this.#callNext(queue, acquired);
      } else if (hasClaimed && !acquired) this.#dropClaim(sinceOf(wait));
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
        if (state & LISTENERS) ring(words, at + BELL);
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
    this.#wakeAll();
  }

  /** Whether a lock without a live owner is kept for somebody else. */
  #isKept(state: number, isQueued: boolean, wait: Wait): boolean {
    if (state & CLAIMED) {
      const freed = Atomics.load(this.words, this.at + FREED);
      const waited = (freed - Atomics.load(this.words, this.at + CLAIM)) | 0;
      const lease = Math.min(Math.max(waited * LEASE_SHARE_OF_WAIT, toTicks(LEASE_MS)), toTicks(LONGEST_LEASE_MS));
      if ((toTicks(environment.now()) - freed) >>> 0 < lease) return true;
    }
    return (state & QUEUED) !== 0 && !isQueued && !new FairQueue(this.threads, this.key).isMyTurn(wait.isRecheck);
  }

  #joinQueue(): FairQueue | undefined {
    const queue = new FairQueue(this.threads, this.key);
    return queue.join(Atomics.add(this.words, this.at + TICKET, 1)) ? queue : undefined;
  }

  /** Lets the queue move up after this thread has taken the lock, which cleared QUEUED, or has given up. */
  #callNext(queue: FairQueue, acquired: boolean): void {
    const hasWaiters = queue.wakeFirst();
    if (acquired && hasWaiters) Atomics.or(this.words, this.at + STATE, QUEUED);
    else if (!acquired && !hasWaiters) this.#wakeAll();
  }

  #dropClaim(since: number): void {
    if (Atomics.load(this.words, this.at + CLAIM) !== since) return;
    Atomics.and(this.words, this.at + STATE, ~CLAIMED);
    this.#wakeAll();
  }

  #wakeAll(): void {
    ring(this.words, this.at + BELL);
    Atomics.notify(this.words, this.at + STATE);
  }
}

function sinceOf(wait: Wait): number {
  return toTicks(wait.start());
}

export function relockError(label: string): LockError {
  return new LockError('ERR_DEADLOCK', `deadlock: ${describeThread(environment.thread)} already holds ${label}`);
}
