// The `seeded` schedule: threads run one at a time on the baton, and the seed decides at each lock operation whether
// another goes next. Under lock `none` there are no such operations to speak of, so every access to the store is one.
import { joinBaton, type Seat, type SeededBatonHandle } from '../baton/seeded.js';
import { asOneWait } from '../sync/profile-probe.js';
import type { WorldLocks } from '../world/locks.js';
import { Store } from '../world/store.js';
import { Activity, type SeatRecord } from './seat-record.js';
import type { GameHandle } from './seat-task.js';

/** A seat's place on the baton. Until `join`, and after `leave`, its points do nothing. */
export class SeededSeat {
  readonly #record: SeatRecord;
  #seat: Seat | undefined;

  constructor(record: SeatRecord) {
    this.#record = record;
  }

  /** Blocks until this seat first has the baton. A user's lock is switched in at each of its own `Atomics` calls. */
  join(baton: SeededBatonHandle, index: number, { locks }: GameHandle): void {
    this.#seat = joinBaton(baton, index, locks.mode === 'module' ? [locks.buffer] : []);
  }

  leave(): void {
    this.#seat?.leave();
    this.#seat = undefined;
  }

  /**
   * Lets the seed decide whether another thread runs first. That time is no part of this player's move, nor is that of
   * `before`, which may have points of its own.
   */
  point(before?: () => void): void {
    const { activity } = this.#record;
    this.#record.activity = Activity.blocked;
    before?.();
    this.#seat?.point();
    this.#record.activity = activity;
  }

  /**
   * Tries again at each point until it succeeds, or `timeoutMs` of the baton's own time has passed. A thread mustn't
   * really sleep on a lock, for it would keep the baton from the holder.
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
    return this.#seat?.now() ?? performance.now();
  }
}

/** A world's locks, with a point before each is taken and after each is released. */
export class SeededLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #inner: WorldLocks;
  readonly #seat: SeededSeat;
  readonly #isUsers: boolean;

  constructor(inner: WorldLocks, seat: SeededSeat, { locks }: GameHandle) {
    this.#inner = inner;
    this.#seat = seat;
    this.#isUsers = locks.mode === 'module';
    inner.nameOf = (index) => this.nameOf(index);
    inner.onDeadOwner = (owner) => this.onDeadOwner(owner);
  }

  tryLock(index: number): boolean {
    this.#seat.point();
    return this.#inner.tryLock(index);
  }

  lock(index: number): void {
    if (this.#isUsers) this.#inner.lock(index);
    else this.lockFor(index, Number.POSITIVE_INFINITY);
  }

  lockFor(index: number, timeoutMs: number): boolean {
    return this.#seat.retry(() => this.#inner.lockFor(index, 0), timeoutMs);
  }

  unlock(index: number): void {
    this.#seat.point(() => this.#inner.unlock(index));
  }

  releaseAllOf(owner: number): void {
    this.#inner.releaseAllOf(owner);
  }
}

/** A store with a point before every read and write. */
export class SeededStore extends Store {
  seat: SeededSeat | undefined;

  override read(address: number): number {
    this.seat?.point();
    return super.read(address);
  }

  override readNumber(address: number): number {
    this.seat?.point();
    return super.readNumber(address);
  }

  override overwrite(address: number, value: number): void {
    this.seat?.point();
    super.overwrite(address, value);
  }

  override overwriteNumber(address: number, value: number): void {
    this.seat?.point();
    super.overwriteNumber(address, value);
  }
}
