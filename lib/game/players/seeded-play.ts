// The `seeded` schedule: threads run one at a time, and the seed decides at each lock operation whether
// another goes next. Under lock `none` there are no such operations to speak of, so every access to the store is one.
import { joinSchedule, type SeededScheduleHandle, type SeededThread } from '../../runtime/internal.js';
import { asOneWait } from '../../sync/internal.js';
import type { WorldLocks } from '../world/memory/locks.js';
import type { Watch } from '../world/memory/store.js';
import { Activity, type GroupRecord } from './group-record.js';
import type { GameHandle } from './group-task.js';

/** A thread's part in the schedule. Until `join`, and after `leave`, its points do nothing. */
export class SeededPlay {
  readonly #record: GroupRecord;
  #thread: SeededThread | undefined;

  constructor(record: GroupRecord) {
    this.#record = record;
  }

  /** Blocks until this thread first has the turn. A user's lock is switched in at each of its own `Atomics` calls. */
  join(seededSchedule: SeededScheduleHandle, index: number, { locks }: GameHandle): void {
    this.#thread = joinSchedule(seededSchedule, index, locks.mode === 'module' ? [locks.buffer] : []);
  }

  leave(): void {
    this.#thread?.leave();
    this.#thread = undefined;
  }

  /**
   * Lets the seed decide whether another thread runs first. That time is no part of this player's move, nor is that of
   * `before`, which may have points of its own.
   */
  point(before?: () => void): void {
    const { activity } = this.#record;
    this.#record.activity = Activity.blocked;
    before?.();
    this.#thread?.point();
    this.#record.activity = activity;
  }

  /**
   * Tries again at each point until it succeeds, or `timeoutMs` of virtual time has passed. A thread mustn't
   * really sleep on a lock, for it would keep the turn from the holder.
   */
  retry(attempt: () => boolean, timeoutMs = Number.POSITIVE_INFINITY): boolean {
    const deadline = this.#now() + timeoutMs;
    return asOneWait(() => {
      while (!attempt()) {
        if (this.#now() >= deadline) return false;
        this.point();
      }
      return true;
    });
  }

  #now(): number {
    return this.#thread?.now() ?? performance.now();
  }
}

/** A world's locks, with a point before each is taken and after each is released. */
export class SeededLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #inner: WorldLocks;
  readonly #play: SeededPlay;
  readonly #isUsers: boolean;

  constructor(inner: WorldLocks, play: SeededPlay, { locks }: GameHandle) {
    this.#inner = inner;
    this.#play = play;
    this.#isUsers = locks.mode === 'module';
    inner.nameOf = (index) => this.nameOf(index);
    inner.onDeadOwner = (owner) => this.onDeadOwner(owner);
  }

  holderOf(index: number): number {
    return this.#inner.holderOf(index);
  }

  tryLock(index: number): boolean {
    this.#play.point();
    return this.#inner.tryLock(index);
  }

  lock(index: number): void {
    if (this.#isUsers) this.#inner.lock(index);
    else this.lockFor(index, Number.POSITIVE_INFINITY);
  }

  lockFor(index: number, timeoutMs: number): boolean {
    return this.#play.retry(() => this.#inner.lockFor(index, 0), timeoutMs);
  }

  unlock(index: number): void {
    this.#play.point(() => this.#inner.unlock(index));
  }

  releaseAllOf(owner: number): void {
    this.#inner.releaseAllOf(owner);
  }
}

/** Puts a point before every read and write of a store. */
export function pointAtEachAccess(play: SeededPlay): Watch {
  return (view) =>
    new Proxy(view, {
      get(target, index) {
        play.point();
        return Reflect.get(target, index);
      },
      set(target, index, value) {
        play.point();
        return Reflect.set(target, index, value);
      },
    });
}
