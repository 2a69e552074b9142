import { checkFlag, describeValue, InputError, LockError } from '../../errors.js';
import { GuardedHolds } from '../core/guarded-holds.js';
import type { Site } from '../core/handle.js';
import { describeThread, homeThreads } from '../core/home.js';
import { type OnDeadOwner, type RawMutex, TIMED_OUT } from '../core/raw-mutex.js';
import { addTaskHold, removeTaskHold, type TaskHold, taskHoldsOf } from '../core/task-holds.js';
import { type Steps, TaskLine, Wait } from '../core/wait.js';
import {
  beginTaking,
  checkOrder,
  type Entry,
  grantToAwaiter,
  noteHeld,
  runAsHolder,
  type Taking,
} from '../diagnostics/lock-order.js';
import { Part } from '../profiler/memory.js';
import { Probe } from '../profiler/probe.js';
import { isHomeProfiled, isProfiled } from '../profiler/switch.js';
import {
  callThenRelease,
  checkCallback,
  checkWaitOptions,
  createGuard,
  type Guard,
  type LocalOptions,
  Primitive,
  type PrimitiveOptions,
  refusePromise,
  type WaitOptions,
} from './primitive.js';
import { decideOnDeath, type OwnerDeath, type Recover, repair, repairAsync } from './repair.js';

export type { OwnerDeath } from './repair.js';

/** Options for taking a lock. */
export interface LockOptions extends WaitOptions {
  /**
   * Repairs the guarded data if the last owner died holding the lock, and runs holding it. Without this, such a lock
   * uses the object's own `recover`, or else throws `ERR_OWNER_DIED`. If it throws, the lock still needs repair.
   * Only the async forms await it.
   */
  readonly recover?: ((death: OwnerDeath) => unknown) | undefined;
}

/** Options for one thread's `Mutex` or `RwLock` object, taken by constructors and by `from`. */
export interface LocalLockOptions extends LocalOptions {
  /** The `recover` of each call on this object that is given none. A function can't travel in a handle. */
  readonly recover?: LockOptions['recover'];
}

/** Options for making a `Mutex` or an `RwLock`. */
export interface OrderOptions extends PrimitiveOptions, LocalLockOptions {
  /**
   * Makes a call throw `ERR_LOCK_ORDER` if any thread or task has taken checked locks in the opposite order. It is
   * slow, and meant for tests. The default is whether the environment variable CHESTLOCK_CHECK_ORDER is 1.
   */
  readonly checkOrder?: boolean | undefined;
}

const CHECKS_ORDER_BY_DEFAULT = process.env.CHESTLOCK_CHECK_ORDER === '1';

/** @internal */
export function checksOrder({ checkOrder = CHECKS_ORDER_BY_DEFAULT }: OrderOptions): boolean {
  return checkFlag('checkOrder', checkOrder);
}

/** The ways to take a `Mutex`, or either side of an `RwLock`. A lock is owned by a thread, not by an object or task. */
export abstract class Lock extends Primitive {
  /** @internal */
  readonly raw: RawMutex;
  /** @internal */
  readonly checksOrder: boolean;
  /** Saves two loads in each lock and unlock, which would show. */
  readonly #usesHomeTable: boolean = false;
  readonly #defaultRecover: LockOptions['recover'];
  #madeId: string | undefined;
  #madeLine: TaskLine | undefined;
  #madeProbe: Probe | undefined;
  #madeGuards: GuardedHolds | undefined;

  /** @internal */
  constructor(kind: string, site: Site, options: OrderOptions, createRaw: (lock: Lock) => RawMutex) {
    super(kind, site, options);
    this.raw = createRaw(this);
    this.#usesHomeTable = site.threads === homeThreads;
    this.checksOrder = checksOrder(options);
    if (options.recover !== undefined) checkCallback('recover', options.recover);
    this.#defaultRecover = options.recover;
  }

  /** Releases the lock. Throws `ERR_NOT_OWNER` if this thread does not hold it, or `withLockAsync` or a guard does. */
  abstract unlock(): void;

  /** Whether this thread holds the lock. */
  abstract get isHeld(): boolean;

  /** @internal Takes the lock if that is simple. */
  abstract grab(blocks: boolean): boolean;

  /** @internal Whether `spin` can be used now. */
  get canSpin(): boolean {
    return false;
  }

  /** @internal Repeats `grab` for a moment, allocating nothing, and tells whether that took the lock. */
  spin(): boolean {
    return false;
  }

  /** @internal Gives `TIMED_OUT`, or 0, or a dead owner, in which case the thread holds `raw` and must repair. */
  abstract acquire(wait: Wait, onDeadOwner: OnDeadOwner): Steps<number>;

  /** @internal Turns the hold under which a repair ran into the one that was asked for. */
  repaired(): void {}

  /** @internal Leaves the lock as its dead owner did. */
  repairFailed(deadOwner: number): void {
    this.raw.returnTo(deadOwner);
  }

  /** @internal Whether several threads can hold it at once. */
  get isShared(): boolean {
    return false;
  }

  /** @internal How many times this thread holds it. */
  get holdCount(): number {
    return Number(this.isHeld);
  }

  /** @internal The same for all of a thread's objects for this lock, or for this side of an `RwLock`. */
  get id(): string {
    this.#madeId ??= this.isShared ? `${this.site.id} shared` : this.site.id;
    return this.#madeId;
  }

  /** @internal */
  get key(): number {
    return this.raw.key;
  }

  /** @internal */
  get nameInProfile(): string {
    return this.name;
  }

  /** @internal Must follow each `grab`. A look at the switch before it would miss a profile that starts in between. */
  acquired(): void {
    if (this.#usesHomeTable ? isHomeProfiled() : isProfiled(this.site.threads)) this.#probe.acquired(0);
  }

  /** @internal Must come before each release. */
  releasing(): void {
    if (this.#usesHomeTable ? isHomeProfiled() : isProfiled(this.site.threads)) this.#probe.releasing(0);
  }

  /** @internal Undoes a `grab` that no `acquired` has followed, and that is therefore no hold to a profile. */
  backOut(): void {
    if (isProfiled(this.site.threads)) this.#probe.backOut(0, () => this.unlock());
    else this.unlock();
  }

  /** @internal See `Subject.holderBehind`. */
  holderBehind(owner: number): number {
    return owner;
  }

  /** @internal Called by `raw`. */
  waking(): void {
    if (isProfiled(this.site.threads)) this.#probe.waking(0);
  }

  /** @internal `unlock` must begin with this whenever `taskHeldLocks[0]` is not 0. */
  refuseStrayUnlock(): void {
    const holds = taskHoldsOf(this.id);
    if (holds === undefined || this.holdCount > holds.length) return;
    const cause = 'a task holds it through withLockAsync() or a guard, and only that can release it';
    throw new LockError('ERR_NOT_OWNER', `cannot unlock ${this.label}: ${cause}`);
  }

  /** Blocks until this thread holds the lock. On the main thread it throws, unless `blockMainThread` is set. */
  lock(options?: LockOptions): void {
    this.lockFrom(this.lock, options);
  }

  /** @internal `lock`, on behalf of the public function `entry`. */
  lockFrom(entry: Entry, options: LockOptions | undefined): void {
    this.checkBlocking('lock', options);
    const taking = this.checksOrder && beginTaking(this, entry, false);
    if (taking && options?.timeoutMs !== 0) checkOrder(taking);
    if (this.grab(true)) this.acquired();
    else this.lockContended(options);
    if (taking) noteHeld(taking);
  }

  /** @internal The rest of `lock`, once a `grab` has failed. */
  lockContended(options: LockOptions | undefined): void {
    const spins = this.canSpin && options?.timeoutMs !== 0;
    if (spins && this.spin()) this.acquired();
    else this.#waitBlocking(options, spins);
  }

  /** Takes the lock if that needs no waiting, and tells whether it did. It may be called on the main thread. */
  tryLock(options?: LockOptions): boolean {
    checkWaitOptions(options);
    if (!this.#grabNoted(false) && !this.#run(new Wait(false, 0), options)) return false;
    const taking = this.checksOrder && beginTaking(this, this.tryLock, false);
    if (taking) noteHeld(taking);
    return true;
  }

  /** Resolves once this thread holds the lock. Tasks of one thread queue in order, and keep the thread alive. */
  lockAsync(options?: LockOptions): Promise<void> {
    return this.lockAsyncFrom(this.lockAsync, options, () => {});
  }

  /** @internal `lockAsync`, on behalf of the public function `entry`. It calls `enter` as soon as the lock is held. */
  lockAsyncFrom<T>(entry: Entry, options: LockOptions | undefined, enter: () => T): Promise<T> {
    const taking = this.checksOrder ? beginTaking(this, entry, true) : undefined;
    const taken = this.takeForTask(taking, options, enter);
    if (taking) grantToAwaiter([taking], taken);
    return taken;
  }

  /** @internal `lockAsyncFrom`, for a caller that has begun the order check's `taking`, and grants it. */
  takeForTask<T>(taking: Taking | undefined, options: LockOptions | undefined, enter: () => T): Promise<T> {
    return this.#takeAsync(options, taking, false, enter);
  }

  /**
   * Calls `callback` holding the lock. A promise from it throws `ERR_ASYNC_CALLBACK`.
   *
   * @example
   * const balance = mutex.withLock(() => (account[0] += 5), { timeoutMs: 1000 });
   */
  withLock<T>(callback: () => T, options?: LockOptions): T {
    checkCallback('the callback', callback);
    if (!this.mayBlock) this.checkBlocking('withLock', options);
    if (this.checksOrder) this.lockFrom(this.withLock, options);
    else this.lock(options);
    // As `guardHold` but without its closure, which would show.
    const { guards } = this;
    const guard = guards.begin();
    try {
      return refusePromise(callback(), 'withLock');
    } finally {
      if (guards.end(guard)) this.unlock();
    }
  }

  /**
   * Calls `callback` holding the lock, and holds it until the result settles. It asks for the lock a microtask after the
   * call, so that the caller's own code never runs holding it.
   *
   * @example
   * await mutex.withLockAsync(() => save(account), { signal: request.signal });
   */
  async withLockAsync<T>(callback: () => T | PromiseLike<T>, options?: LockOptions): Promise<T> {
    checkCallback('the callback', callback);
    const taking = this.checksOrder ? beginTaking(this, this.withLockAsync, true) : undefined;
    const enter = (): T | Promise<T> => callThenRelease(callback, this.taskHold());
    return await this.#takeAsync(options, taking, true, taking ? () => runAsHolder(taking, enter) : enter);
  }

  /** `lock`, for `using`. */
  guard(options?: LockOptions): Guard {
    this.checkBlocking('guard', options);
    if (this.checksOrder) this.lockFrom(this.guard, options);
    else this.lock(options);
    return createGuard(this.guardHold());
  }

  /** `lockAsync`, for `using`. */
  guardAsync(options?: LockOptions): Promise<Guard> {
    return this.lockAsyncFrom(this.guardAsync, options, () => createGuard(this.taskHold()));
  }

  /** @internal Gives the function that ends the hold just begun. */
  guardHold(): () => void {
    const { guards } = this;
    const guard = guards.begin();
    return () => {
      if (guards.end(guard)) this.unlock();
    };
  }

  /** @internal `guardHold` for a task: until it ends, a stray `unlock` is refused. */
  taskHold(): () => void {
    const release = this.guardHold();
    const { id, guards } = this;
    const hold: TaskHold = { isOver: false, guards };
    addTaskHold(id, hold);
    return () => {
      hold.isOver = true;
      removeTaskHold(id, hold);
      release();
    };
  }

  /** @internal */
  get guards(): GuardedHolds {
    this.#madeGuards ??= new GuardedHolds(this);
    return this.#madeGuards;
  }

  /** @internal */
  override timedOut(wait: Wait): never {
    const holder = this.holderBehind(this.raw.owner);
    const detail = `: ${describeThread(Math.abs(holder))} holds it${holder < 0 ? ' for reading' : ''}`;
    return super.timedOut(wait, holder === 0 ? '' : detail);
  }

  get #probe(): Probe {
    this.#madeProbe ??= new Probe(this.site.threads, {
      keyOf: () => this.key,
      extent: this.isShared ? Part.readSide : Part.whole,
      nameOf: () => this.nameInProfile,
      holderOf: () => this.raw.owner,
      holderBehind: (owner) => this.holderBehind(owner),
    });
    return this.#madeProbe;
  }

  get #line(): TaskLine {
    this.#madeLine ??= new TaskLine(this.id);
    return this.#madeLine;
  }

  /** Takes the lock for a task, and calls `enter` before any other code can run. */
  async #takeAsync<T>(
    options: LockOptions | undefined,
    taking: Taking | undefined,
    isDeferred: boolean,
    enter: () => T | Promise<T>,
  ): Promise<T> {
    checkWaitOptions(options);
    let resumeCall: (() => void) | undefined;
    if (this.#line.defers(isDeferred)) {
      if (isProfiled(this.site.threads)) resumeCall = this.#probe.deferCall();
      await undefined;
      this.#line.resume();
      options?.signal?.throwIfAborted();
    }
    if (taking && options?.timeoutMs !== 0) checkOrder(taking);
    const held = (): T | Promise<T> => {
      if (taking) noteHeld(taking);
      return enter();
    };
    resumeCall?.();
    if (this.#line.isEmpty && this.#grabNoted(false)) return held();
    const recover = this.#recoverOf(options);
    return await this.awaitTurn(
      options,
      (wait) => this.#acquireInTime(wait, recover),
      this.#line,
      this.#probe,
      (deadOwner) => (deadOwner === 0 ? held() : repairAsync(this, deadOwner, recover, held)),
    );
  }

  #waitBlocking(options: LockOptions | undefined, hasSpun: boolean): void {
    const wait = new Wait(true, options?.timeoutMs);
    wait.hasSpun = hasSpun;
    if (!this.#run(wait, options)) this.timedOut(wait);
  }

  #grabNoted(blocks: boolean): boolean {
    if (!this.grab(blocks)) return false;
    this.acquired();
    return true;
  }

  /** Takes the lock, and repairs it if need be. False if the time ran out. */
  #run(wait: Wait, options: LockOptions | undefined): boolean {
    const recover = this.#recoverOf(options);
    const outcome = this.#probe.run(0, wait, this.acquire(wait, decideOnDeath(this, recover)));
    if (outcome === TIMED_OUT) return false;
    if (outcome !== 0) repair(this, outcome, recover);
    return true;
  }

  *#acquireInTime(wait: Wait, recover: Recover): Steps<number> {
    const outcome = yield* this.acquire(wait, decideOnDeath(this, recover));
    return outcome === TIMED_OUT ? this.timedOut(wait) : outcome;
  }

  /** Ask once for each call, since the caller may change its options during the wait. */
  #recoverOf(options: LockOptions | undefined): Recover {
    return options?.recover ? options.recover.bind(options) : this.#defaultRecover;
  }
}

/** @internal */
export function checkLock(value: unknown): Lock {
  if (value instanceof Lock) return value;
  const given =
    typeof value === 'object' && value !== null ? `an instance of ${value.constructor?.name}` : describeValue(value);
  throw new InputError(
    'ERR_INVALID_OPTION',
    `a lock must be a Mutex, or the .read or .write of an RwLock, not ${given}`,
  );
}
