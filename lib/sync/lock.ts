import { describeValue, InputError, LockError } from '../errors.js';
import { GuardedHolds } from './guarded-holds.js';
import type { Site } from './handle.js';
import { describeThread, homeThreads, nodeThreadIdOf } from './home.js';
import { beginTaking, noteHeld } from './lock-order.js';
import {
  checkCallback,
  checkFlag,
  checkWaitOptions,
  createGuard,
  type Guard,
  Primitive,
  type PrimitiveOptions,
  refusePromise,
  type WaitOptions,
} from './primitive.js';
import { Part } from './profile-memory.js';
import { Probe } from './profile-probe.js';
import { isHomeProfiled, isProfiled } from './profile-switch.js';
import { type OnDeadOwner, type RawMutex, TIMED_OUT } from './raw-mutex.js';
import { type Steps, TaskLine, Wait } from './wait.js';

/** What `recover` is told. */
export interface OwnerDeath {
  /** The lock's name. */
  readonly name: string;
  /** Node's `threadId` of the worker that ended while holding it. */
  readonly threadId: number;
}

/** Options for taking a lock. */
export interface LockOptions extends WaitOptions {
  /**
   * Repairs the guarded data if the last owner died holding the lock, and runs holding it. Without this, such a lock
   * throws `ERR_OWNER_DIED`. If it throws, the lock still needs repair. Only the async forms await it.
   */
  readonly recover?: ((death: OwnerDeath) => unknown) | undefined;
}

/** Options for making a `Mutex` or an `RwLock`. */
export interface OrderOptions extends PrimitiveOptions {
  /**
   * Makes a blocking call throw `ERR_LOCK_ORDER` if any thread has taken checked locks in the opposite order. It is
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
  #line: TaskLine | undefined;
  #madeProbe: Probe | undefined;
  #madeGuards: GuardedHolds | undefined;

  /** @internal */
  constructor(kind: string, site: Site, options: OrderOptions, createRaw: (lock: Lock) => RawMutex) {
    super(kind, site, options);
    this.raw = createRaw(this);
    this.#usesHomeTable = site.threads === homeThreads;
    this.checksOrder = checksOrder(options);
  }

  /** Releases the lock. Throws `ERR_NOT_OWNER` if this thread does not hold it. */
  abstract unlock(): void;

  /** Whether this thread holds the lock. */
  abstract get isHeld(): boolean;

  /** @internal Takes the lock if that is simple. */
  abstract grab(blocks: boolean): boolean;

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

  /** Blocks until this thread holds the lock. On the main thread it throws, unless `blockMainThread` is set. */
  lock(options?: LockOptions): void {
    this.checkBlocking('lock', options);
    const taking = this.checksOrder && beginTaking(this, options?.timeoutMs !== 0);
    if (this.grab(true)) this.acquired();
    else {
      const wait = new Wait(true, options?.timeoutMs);
      const outcome = this.#run(wait, options);
      if (outcome === TIMED_OUT) this.timedOut(wait);
      if (outcome !== 0) this.#repair(outcome, options);
    }
    if (taking) noteHeld(taking);
  }

  /** Takes the lock if that needs no waiting, and tells whether it did. It may be called on the main thread. */
  tryLock(options?: LockOptions): boolean {
    checkWaitOptions(options);
    if (!this.#grabNoted(false)) {
      const outcome = this.#run(new Wait(false, 0), options);
      if (outcome === TIMED_OUT) return false;
      if (outcome !== 0) this.#repair(outcome, options);
    }
    const taking = this.checksOrder && beginTaking(this, false);
    if (taking) noteHeld(taking);
    return true;
  }

  /** Resolves once this thread holds the lock. Tasks of one thread queue in order, and keep the thread alive. */
  async lockAsync(options?: LockOptions): Promise<void> {
    checkWaitOptions(options);
    if (this.#line?.isEmpty !== false && this.#grabNoted(false)) return;
    this.#line ??= new TaskLine();
    const outcome = await this.awaitTurn(
      options,
      (wait) => this.#acquireInTime(wait, options),
      this.#line,
      this.#probe,
    );
    if (outcome === 0) return;
    try {
      await options?.recover?.(this.#deathOf(outcome));
    } catch (error) {
      this.releasing();
      this.repairFailed(outcome);
      throw error;
    }
    this.repaired();
  }

  /** Calls `callback` holding the lock. A promise from it throws `ERR_ASYNC_CALLBACK`. */
  withLock<T>(callback: () => T, options?: LockOptions): T {
    checkCallback('the callback', callback);
    if (!this.mayBlock) this.checkBlocking('withLock', options);
    this.lock(options);
    // Here and in `withLockAsync`, as `guardHold` but without its closure, which would show.
    const { guards } = this;
    const guard = guards.begin();
    try {
      return refusePromise(callback(), 'withLock');
    } finally {
      if (guards.end(guard)) this.unlock();
    }
  }

  /** Calls `callback` holding the lock, and holds it until the result settles. */
  async withLockAsync<T>(callback: () => T | PromiseLike<T>, options?: LockOptions): Promise<T> {
    checkCallback('the callback', callback);
    await this.lockAsync(options);
    const guard = this.guards.begin();
    try {
      return await callback();
    } finally {
      if (this.guards.end(guard)) this.unlock();
    }
  }

  /** `lock`, for `using`. */
  guard(options?: LockOptions): Guard {
    this.checkBlocking('guard', options);
    this.lock(options);
    return createGuard(this.guardHold());
  }

  /** `lockAsync`, for `using`. */
  async guardAsync(options?: LockOptions): Promise<Guard> {
    await this.lockAsync(options);
    return createGuard(this.guardHold());
  }

  /** @internal Gives the function that ends the hold just begun. */
  guardHold(): () => void {
    const { guards } = this;
    const guard = guards.begin();
    return () => {
      if (guards.end(guard)) this.unlock();
    };
  }

  /** @internal */
  get guards(): GuardedHolds {
    this.#madeGuards ??= new GuardedHolds(this.isShared);
    return this.#madeGuards;
  }

  /** @internal */
  override timedOut(wait: Wait): never {
    const { owner } = this.raw;
    return super.timedOut(wait, owner === 0 ? '' : `: ${describeThread(owner)} holds it`);
  }

  get #probe(): Probe {
    this.#madeProbe ??= new Probe(this.site.threads, {
      keyOf: () => this.key,
      extent: this.isShared ? Part.readSide : Part.whole,
      nameOf: () => this.nameInProfile,
      holderOf: () => this.raw.owner,
    });
    return this.#madeProbe;
  }

  #grabNoted(blocks: boolean): boolean {
    if (!this.grab(blocks)) return false;
    this.acquired();
    return true;
  }

  #run(wait: Wait, options: LockOptions | undefined): number {
    return this.#probe.run(0, wait, this.acquire(wait, this.#onDeadOwner(options)));
  }

  *#acquireInTime(wait: Wait, options: LockOptions | undefined): Steps<number> {
    const outcome = yield* this.acquire(wait, this.#onDeadOwner(options));
    return outcome === TIMED_OUT ? this.timedOut(wait) : outcome;
  }

  #onDeadOwner(options: LockOptions | undefined): OnDeadOwner {
    return (owner) => {
      if (options?.recover) return true;
      const cause = `${describeThread(owner)} ended while holding ${this.label}`;
      throw new LockError('ERR_OWNER_DIED', `${cause}: take it with { recover } to repair what it guards`);
    };
  }

  #deathOf(owner: number): OwnerDeath {
    return { name: this.name, threadId: nodeThreadIdOf(owner) };
  }

  #repair(deadOwner: number, options: LockOptions | undefined): void {
    try {
      refusePromise(options?.recover?.(this.#deathOf(deadOwner)), 'lock');
    } catch (error) {
      this.releasing();
      this.repairFailed(deadOwner);
      throw error;
    }
    this.repaired();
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
