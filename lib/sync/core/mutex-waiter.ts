// The slow path of a mutex: one waiter, as the transitions that it can make. mutex-words.ts has the states.
import { LockError } from '../../errors.js';
import { leaseAfter, mayTasksClaim, pauseTaskClaims, SHORTEST_LEASE_MS, ticksSince, toTicks } from './claims.js';
import { environment, type Sleep } from './environment.js';
import { FairQueue } from './fair-queue.js';
import { describeThread } from './home.js';
import { BELL, CLAIM, CLAIMED, FREED, LISTENERS, OWNER, QUEUED, SLEEPERS, STATE, TICKET } from './mutex-words.js';
import { LOOKS } from './spin.js';
import type { ThreadTable } from './thread-table.js';
import { keptTurns, type Wait } from './wait.js';

/** What a wait gives when the time ran out. Otherwise it gives the dead owner that it replaced, or 0. */
export const TIMED_OUT = -1;
/** What a transition gives when the waiter must look at the lock again at once. */
export const LOOK_AGAIN = -2;

/** One of the numbers above, an owner, a sleep, or nothing to have only the clock read. */
type Next = number | Sleep | undefined;

/** Decides about a dead owner: true takes the lock over, false goes on waiting, and a throw ends the wait. */
export type OnDeadOwner = (owner: number) => boolean;

/** What a waiter needs of a `RawMutex`. */
interface Awaited {
  readonly words: Int32Array;
  readonly at: number;
  readonly threads: ThreadTable;
  readonly policy: string;
  readonly label: string;
  readonly owner: number;
  readonly key: number;
  wakeAll(): void;
}

/** The round of `environment.pause` between two looks, after the first. */
const PAUSE = 3;

/** The policies differ only in who may take a free lock and where to sleep. */
export class MutexWaiter {
  private readonly mutex: Awaited;
  private readonly wait: Wait;
  private readonly onDeadOwner: OnDeadOwner;
  /** Under the `fair` policy, the queue that this blocking waiter has joined. */
  private readonly queue: FairQueue | undefined;
  private readonly neverSleeps: boolean;
  /** How many times it looks before each sleep, and how many of them are used up. */
  private readonly looks: number;
  private looked = 0;
  /** SLEEPERS once it has slept on STATE, and so must pass the wake-up on. */
  private duty = 0;
  private hasClaimed = false;
  /** For a task that has claimed the lock and not yet learnt what came of it: when, in ticks. */
  private claimedAt: number | undefined = undefined;
  /** For a task that has claimed the lock: its entry in `keptTurns`. */
  private giveUpClaim: (() => void) | undefined = undefined;
  private hasAcquired = false;

  // What the latest look found.
  private state = 0;
  private bell = 0;
  private queueBell = 0;
  private isBehind = false;
  private mayListen = false;

  constructor(mutex: Awaited, wait: Wait, onDeadOwner: OnDeadOwner) {
    this.mutex = mutex;
    this.wait = wait;
    this.onDeadOwner = onDeadOwner;
    this.neverSleeps = wait.blocks && mutex.policy === 'spin';
    this.looks = wait.blocks && environment.spinRounds > 0 ? LOOKS : 0;
    if (wait.hasSpun) this.looked = this.looks;
    this.queue = wait.blocks && mutex.policy === 'fair' ? joinQueue(mutex) : undefined;
  }

  /** Looks at the lock, and makes the first transition that applies. */
  step(): Next {
    const { mutex, wait } = this;
    const owner = this.look();
    const isSpinning = this.looked < this.looks && !this.isBehind;

    // The owner is dead: the lock counts as free if the caller agrees to take it over.
    let isFree = owner === 0;
    if (!isFree && !isSpinning && this.isDead(owner)) {
      // It may have unlocked and then ended since STATE was read.
      if (mutex.owner !== owner) return LOOK_AGAIN;
      isFree = this.onDeadOwner(owner);
      if (!isFree && mutex.owner !== owner) return LOOK_AGAIN;
    }

    // Above 0 if this waiter is older than the one that has claimed the lock, and 0 if it is that one.
    const isStarved = wait.waitedMs >= environment.starvedMs && !this.neverSleeps;
    const isClaimed = (this.state & CLAIMED) !== 0;
    const seniority = isClaimed && isStarved ? (this.load(CLAIM) - this.since()) | 0 : -1;
    const isHeir = seniority >= 0;
    if (this.claimedAt !== undefined) this.settleClaim(this.claimedAt, owner, isHeir);

    // It is free, and not kept for another.
    if (isFree && !this.isBehind && (isHeir || !this.isKeptForAnother())) return this.take(owner);
    // This waiter has been overtaken for too long, and no older one has a claim.
    if (isStarved && (!isClaimed || seniority > 0) && this.mayClaim()) return this.claim();
    // The holder may be about to release it.
    if (isSpinning) return this.spin();

    wait.blockedBy(owner, mutex);
    // The time is up, and nobody relies on this waiter to pass a wake-up on.
    if (wait.isOver && this.duty === 0) return TIMED_OUT;
    this.looked = 0;
    if (!this.neverSleeps) return this.announceSleep(owner, isHeir, isFree && isClaimed);
    const { words, at } = mutex;
    wait.start();
    environment.spin(
      { words, at: at + STATE, value: this.state, subject: mutex, holder: owner },
      wait.timeoutMs - wait.waitedMs,
    );
    return undefined;
  }

  /** Must end each wait, whatever came of it. */
  leave(): void {
    this.wait.unblocked();
    if (this.giveUpClaim) keptTurns.delete(this.giveUpClaim);
    if (this.queue) {
      this.queue.leave();
      this.callNext(this.queue);
    } else if (this.hasClaimed && !this.hasAcquired) this.dropClaim();
  }

  /** Reads the lock, and gives its owner. */
  private look(): number {
    const { mutex, wait, queue } = this;
    // Read each wake-up counter before the state, so that a release in between makes the sleep return at once.
    if (queue) {
      this.queueBell = Atomics.load(mutex.threads.words, queue.bellAt);
      this.isBehind = !queue.isMyTurn(wait.isRecheck);
    }
    this.mayListen = queue ? !this.isBehind : this.hasClaimed || !(wait.blocks || wait.isOver);
    if (this.mayListen) this.bell = this.load(BELL);
    this.state = this.load(STATE);
    const owner = this.state & OWNER;
    if (owner === environment.thread && wait.blocks) throw relockError(mutex.label);
    return owner;
  }

  /** Becomes the owner, in place of nobody or of a dead thread. That ends any claim, and clears QUEUED. */
  private take(lastOwner: number): Next {
    const { state, mutex } = this;
    const taken = environment.thread | this.duty | (state & (SLEEPERS | LISTENERS));
    if (!this.replaceState(taken)) return LOOK_AGAIN;
    this.hasAcquired = true;
    if (!this.queue && state & QUEUED) this.callNext(new FairQueue(mutex.threads, mutex.key));
    return lastOwner;
  }

  /** Becomes the heir. The flag comes first: then whoever wrote CLAIM last is still here to use it or clear it. */
  private claim(): Next {
    if (!this.replaceState(this.state | CLAIMED)) return LOOK_AGAIN;
    Atomics.store(this.mutex.words, this.mutex.at + CLAIM, this.since());
    this.hasClaimed = true;
    if (!this.wait.blocks) this.noteTaskClaim();
    this.looked = 0;
    return LOOK_AGAIN;
  }

  /** A task can't use its claim while its thread blocks, so it gives it up then, and claims again when it next looks. */
  private noteTaskClaim(): void {
    this.claimedAt = toTicks(environment.now());
    this.giveUpClaim ??= () => {
      keptTurns.delete(this.giveUpClaim as () => void);
      this.claimedAt = undefined;
      this.dropClaim();
    };
    keptTurns.add(this.giveUpClaim);
  }

  private spin(): Next {
    environment.pause(this.looked++ === 0 ? 0 : PAUSE);
    return LOOK_AGAIN;
  }

  /** Sets the flag that makes the release wake this waiter, and gives the sleep. One that is out of time only sets it. */
  private announceSleep(holder: number, isHeir: boolean, isLeased: boolean): Next {
    const { mutex, wait, queue, state } = this;
    const listens = this.mayListen && (!wait.blocks || queue !== undefined || isHeir);
    const flagged = state | this.duty | (queue ? QUEUED : 0) | (listens ? LISTENERS : queue ? 0 : SLEEPERS);
    if (flagged !== state && !this.replaceState(flagged)) {
      this.looked = this.looks;
      return LOOK_AGAIN;
    }
    if (wait.isOver) return TIMED_OUT;
    const { words, at, threads } = mutex;
    const recheckMs = isLeased ? SHORTEST_LEASE_MS : undefined;
    if (listens) return { words, at: at + BELL, value: this.bell, subject: mutex, holder, recheckMs };
    if (queue)
      return { words: threads.words, at: queue.bellAt, value: this.queueBell, subject: mutex, holder, recheckMs };
    this.duty = SLEEPERS;
    return { words, at: at + STATE, value: flagged, subject: mutex, holder, recheckMs };
  }

  /** Lets the fair queue move up, after this waiter has taken the lock or given up. */
  private callNext(queue: FairQueue): void {
    const hasWaiters = queue.wakeFirst();
    if (this.hasAcquired && hasWaiters) Atomics.or(this.mutex.words, this.mutex.at + STATE, QUEUED);
    else if (!this.hasAcquired && !hasWaiters) this.mutex.wakeAll();
  }

  private dropClaim(): void {
    if (this.load(CLAIM) !== this.since()) return;
    Atomics.and(this.mutex.words, this.mutex.at + STATE, ~CLAIMED);
    this.mutex.wakeAll();
  }

  /** Once a task's claim is served or lost, charges its thread for the time that the lock was kept unused. */
  private settleClaim(claimedAt: number, owner: number, isHeir: boolean): void {
    if (isHeir && owner !== 0) return;
    this.claimedAt = undefined;
    // Others may have overwritten the time of the release since a claim was lost, so the worst is assumed.
    const keptFrom = isHeir ? this.load(FREED) : claimedAt;
    pauseTaskClaims(Math.min(ticksSince(claimedAt), ticksSince(keptFrom), leaseAfter((keptFrom - this.since()) | 0)));
  }

  private mayClaim(): boolean {
    return !this.queue && !this.wait.isOver && (this.wait.blocks || mayTasksClaim());
  }

  private isDead(owner: number): boolean {
    return owner !== environment.thread && environment.hasEnded(owner, this.mutex.threads, this.wait.isRecheck);
  }

  /** Whether a lock without a live owner is kept for an heir, or for the fair queue. */
  private isKeptForAnother(): boolean {
    const { state, mutex } = this;
    if (state & CLAIMED) {
      const freed = this.load(FREED);
      const lease = leaseAfter((freed - this.load(CLAIM)) | 0);
      if (ticksSince(freed) < lease) return true;
    }
    if ((state & QUEUED) === 0 || this.queue) return false;
    return !new FairQueue(mutex.threads, mutex.key).isMyTurn(this.wait.isRecheck);
  }

  /** When this wait began, in ticks. */
  private since(): number {
    return toTicks(this.wait.start());
  }

  private load(word: number): number {
    return Atomics.load(this.mutex.words, this.mutex.at + word);
  }

  /** False if STATE has changed since the latest look. */
  private replaceState(next: number): boolean {
    return Atomics.compareExchange(this.mutex.words, this.mutex.at + STATE, this.state, next) === this.state;
  }
}

function joinQueue({ words, at, threads, key }: Awaited): FairQueue | undefined {
  const queue = new FairQueue(threads, key);
  return queue.join(Atomics.add(words, at + TICKET, 1)) ? queue : undefined;
}

export function relockError(label: string): LockError {
  return new LockError('ERR_DEADLOCK', `deadlock: ${describeThread(environment.thread)} already holds ${label}`);
}
