import { checkChoice, checkInteger, checkKeys, InputError, invalidOption } from '../../errors.js';
import { type Block, fastAddressOf, mutexRegion, takePlain, WORD_BYTES } from '../core/arena.js';
import { environment } from '../core/environment.js';
import {
  type Handle,
  isSharedArrayBuffer,
  openHandle,
  type Site,
  siteInOwnBuffer,
  siteOf,
  toHandle,
  wordsOf,
} from '../core/handle.js';
import { compareAndSwap, homeThreads, THIS_THREAD } from '../core/home.js';
import {
  BACKENDS,
  type Backend,
  MUTEX_WORDS,
  type MutexPolicy,
  maySpin,
  type OnDeadOwner,
  POLICIES,
  RawMutex,
} from '../core/raw-mutex.js';
import { spinToTake } from '../core/spin.js';
import { taskHeldLocks } from '../core/task-holds.js';
import { PROFILES } from '../core/thread-table.js';
import type { Steps, Wait } from '../core/wait.js';
import { noteReleased } from '../diagnostics/lock-order.js';
import { checksOrder, type LocalLockOptions, Lock, type LockOptions, type OrderOptions } from './lock.js';
import { PRIMITIVE_KEYS, receivedOptions } from './primitive.js';

// V8 folds a module's private constants into the fast path, but loads and checks whatever is imported or exported.
const swap = compareAndSwap;
const SELF = THIS_THREAD;
const switches = homeThreads.words;
const SWITCH = PROFILES;
const taskHeld = taskHeldLocks;

/** Options for `new Mutex`. */
export interface MutexOptions extends OrderOptions {
  /** The default is `adaptive`. */
  readonly policy?: MutexPolicy | undefined;
  /** The default is `wasm`, which falls back to `atomics` by itself. */
  readonly backend?: Backend | undefined;
  /** Keeps the lock in your own memory, in `Mutex.BYTES` bytes that start as zeros. It then uses `atomics`. */
  readonly buffer?: SharedArrayBuffer | undefined;
  /** Where in `buffer`: a multiple of 4. The default is 0. */
  readonly byteOffset?: number | undefined;
}

/** Stands for a `Mutex` in another thread. */
export interface MutexHandle extends Handle<'Mutex'> {
  readonly policy: MutexPolicy;
  readonly checkOrder: boolean;
}

/** A slot in the home memory, which can be used again if its handle never left the object. */
interface Slot {
  readonly at: number;
  isShared: boolean;
}

const OPTION_KEYS = [...PRIMITIVE_KEYS, 'policy', 'backend', 'buffer', 'byteOffset', 'checkOrder', 'recover'];

const slots = new FinalizationRegistry<Slot>(({ at, isShared }) => {
  if (!isShared) mutexRegion.giveBack(at, MUTEX_WORDS);
});

function blockIn(buffer: unknown, byteOffset = 0): Block {
  if (!isSharedArrayBuffer(buffer)) throw invalidOption('buffer', 'a SharedArrayBuffer', buffer);
  if (checkInteger('byteOffset', byteOffset, 0) % WORD_BYTES !== 0) {
    throw invalidOption('byteOffset', `a multiple of ${WORD_BYTES}`, byteOffset);
  }
  if (byteOffset + Mutex.BYTES > buffer.byteLength) {
    const cause = `a Mutex needs ${Mutex.BYTES} bytes from byteOffset ${byteOffset}`;
    throw new InputError('ERR_INVALID_OPTION', `${cause}, but the buffer has ${buffer.byteLength} in all`);
  }
  return { words: wordsOf(buffer), at: byteOffset / WORD_BYTES };
}

function createSite(options: MutexOptions): Site {
  checkKeys('the options of a Mutex', options, OPTION_KEYS);
  const { policy = 'adaptive', backend = 'wasm', buffer, byteOffset } = options;
  checkChoice('policy', policy, POLICIES);
  checkChoice('backend', backend, BACKENDS);
  if (buffer !== undefined || byteOffset !== undefined) return siteInOwnBuffer(blockIn(buffer, byteOffset));
  const isFast = backend === 'wasm' && !checksOrder(options);
  return siteOf((isFast && mutexRegion.take(MUTEX_WORDS)) || takePlain(MUTEX_WORDS));
}

/**
 * A lock that one thread holds at a time. It survives its owner's death, and reports deadlocks.
 *
 * @example
 * const mutex = new Mutex({ name: 'ledger', recover: rebuildTotals });
 * new Worker(file, { workerData: mutex.handle }); // which calls Mutex.from(workerData).withLock(...)
 * await mutex.withLockAsync(() => (balance[0] += 5));
 */
export class Mutex extends Lock {
  /** How much of your own buffer a mutex takes. Some of it is in reserve. */
  static readonly BYTES: number = 32;

  /** The lock word's address for the fast path, or -1. */
  readonly #address: number = -1;
  /** The same, but -1 where `lock()` must refuse to block. */
  readonly #blockingAddress: number = -1;
  readonly #slot: Slot | undefined;

  constructor(options?: MutexOptions);
  /** @internal */
  constructor(options: MutexOptions, received: Site);
  constructor(options: MutexOptions = {}, received?: Site) {
    const site = received ?? createSite(options);
    super('Mutex', site, options, (lock) => new RawMutex(site, site.threads, options.policy ?? 'adaptive', lock));
    this.#address = fastAddressOf(site);
    this.#blockingAddress = this.mayBlock ? this.#address : -1;
    if (received || !site.inHome) return;
    this.#slot = { at: site.at, isShared: false };
    slots.register(this, this.#slot);
  }

  /** The mutex that `handle` stands for. Threads may use one mutex through different back ends. */
  static from(handle: MutexHandle, options: LocalLockOptions & Pick<MutexOptions, 'backend'> = {}): Mutex {
    checkKeys('the options', options, ['backend', 'blockMainThread', 'recover']);
    const { backend = 'wasm', blockMainThread, recover } = options;
    const site = openHandle('Mutex', handle, checkChoice('backend', backend, BACKENDS) === 'wasm');
    const { policy, checkOrder } = handle;
    return new Mutex({ ...receivedOptions(handle, { blockMainThread }), policy, checkOrder, recover }, site);
  }

  /** @internal The address at which a blocking call may take `value` with one swap, or -1. */
  static blockingAddressOf(value: unknown): number {
    return typeof value === 'object' && value !== null && #blockingAddress in value ? value.#blockingAddress : -1;
  }

  /** Plain data for `Mutex.from` in any thread. The lock stays valid while a thread has this or an object for it. */
  get handle(): MutexHandle {
    if (this.#slot) this.#slot.isShared = true;
    return { ...toHandle('Mutex', this.name, this.site), policy: this.policy, checkOrder: this.checksOrder };
  }

  /** How blocking waiters take turns. */
  get policy(): MutexPolicy {
    return this.raw.policy;
  }

  /** The back end that this object really uses. */
  get backend(): Backend {
    return this.#address >= 0 ? 'wasm' : 'atomics';
  }

  override get isHeld(): boolean {
    return this.raw.owner === environment.thread;
  }

  override lock(options?: LockOptions): void {
    const address = this.#blockingAddress;
    if (address < 0 || options !== undefined) super.lock(options);
    else if (swap(address, 0, SELF) !== 0) this.lockContended(undefined);
    else if (switches[SWITCH] !== 0) this.acquired();
  }

  override unlock(): void {
    if (taskHeld[0] !== 0) this.refuseStrayUnlock();
    const address = this.#address;
    if (address >= 0 && switches[SWITCH] === 0 && swap(address, SELF, 0) === SELF) return;
    this.releasing();
    this.raw.release();
    if (this.checksOrder) noteReleased(this);
  }

  /** @internal */
  override grab(): boolean {
    const address = this.#address;
    return address >= 0 ? swap(address, 0, SELF) === 0 : this.raw.grab();
  }

  /** @internal */
  override get canSpin(): boolean {
    return maySpin(this.#address, this.raw.policy);
  }

  /** @internal */
  override spin(): boolean {
    return spinToTake(this.#address, SELF);
  }

  /** @internal */
  override acquire(wait: Wait, onDeadOwner: OnDeadOwner): Steps<number> {
    return this.raw.acquire(wait, onDeadOwner);
  }
}
