import { checkChoice, checkInteger } from '../../errors.js';
import { fastAddressOf, LINE_WORDS, tableRegion, takePlain, WORD_BYTES } from '../core/arena.js';
import { environment } from '../core/environment.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from '../core/handle.js';
import { compareAndSwap, homeThreads, THIS_THREAD } from '../core/home.js';
import {
  BACKENDS,
  type Backend,
  type MutexPolicy,
  maySpin,
  OWNER,
  POLICIES,
  RawMutex,
  TIMED_OUT,
} from '../core/raw-mutex.js';
import { RECHECK_MS } from '../core/sleeping-tasks.js';
import { spinToTake } from '../core/spin.js';
import { PROFILES } from '../core/thread-table.js';
import { Wait } from '../core/wait.js';
import { Probe } from '../profiler/probe.js';
import { isProfiled } from '../profiler/switch.js';

// V8 folds a module's private constants into the fast path, but loads and checks whatever is imported or exported.
const swap = compareAndSwap;
const SELF = THIS_THREAD;
const switches = homeThreads.words;
const SWITCH = PROFILES;

const LOCK_BYTES = LINE_WORDS * WORD_BYTES;
const MAX_LOCKS = 2 ** 24;
/**
 * Among many threads a holder may wait long for a core, and each needless wake-up may preempt another holder. So a
 * waiter's first recheck comes later the more threads there are.
 */
const FIRST_RECHECK = { msPerThread: 2.5, latestMs: 200 };

/**
 * For a caller that spells the fast path out. While `switches[SWITCH]` is 0, a swap of 0 for `SELF` at a lock's address
 * takes it, and the reverse releases it. It must read the switch before each swap, and call the table instead if
 * that is on or the swap fails.
 */
export const TABLE_FAST_PATH = { swap, SELF, switches, SWITCH, LOCK_BYTES };

export interface LockTableHandle extends Handle<'LockTable'> {
  readonly count: number;
  readonly policy: MutexPolicy;
}

/**
 * Many mutexes, addressed by index, with a cache line each and no object each. The caller keeps indexes in range, keeps
 * the main thread from blocking, and repairs after a dead owner.
 */
export class LockTable {
  readonly handle: LockTableHandle;
  /** Names a lock in errors and profiles. */
  nameOf: (index: number) => string = (index) => `lock ${index}`;
  /** Called in a thread that waits for a dead owner's lock. It repairs, then calls `releaseAllOf(owner)`. */
  onDeadOwner: (owner: number) => void = (owner) => this.releaseAllOf(owner);
  private readonly site: Site;
  /** The first lock's address for the fast path, or -1. */
  readonly address: number = -1;
  readonly probe: Probe;
  private mustGiveBack = false;

  private constructor(site: Site, handle: LockTableHandle) {
    this.site = site;
    this.address = fastAddressOf(site);
    this.handle = handle;
    this.probe = new Probe(site.threads, {
      extent: handle.count,
      keyOf: () => this.key,
      nameOf: (index) => this.nameOf(index),
      holderOf: (index) => this.holderOf(index),
    });
  }

  static create(count: number, { policy, backend = 'wasm' }: { policy: MutexPolicy; backend?: Backend }): LockTable {
    const length = checkInteger('the number of locks', count, 0, MAX_LOCKS) * LINE_WORDS || LINE_WORDS;
    checkChoice('policy', policy, POLICIES);
    const inHome = checkChoice('backend', backend, BACKENDS) === 'wasm' ? tableRegion.take(length) : undefined;
    const site = siteOf(inHome ?? takePlain(length));
    const table = new LockTable(site, { ...toHandle('LockTable', 'locks', site), count, policy });
    table.mustGiveBack = site.inHome;
    return table;
  }

  static from(handle: LockTableHandle): LockTable {
    return new LockTable(openHandle('LockTable', handle, true), handle);
  }

  /** A number that is the same for this table in every thread, and differs between tables. */
  get key(): number {
    return this.lockAt(0).key;
  }

  /** How a lock looks at a glance, which disturbs nobody: 0 if idle, 1 if held, 2 if some thread sleeps on it. */
  heatOf(index: number): number {
    const state = this.peek(index);
    return state & ~OWNER ? 2 : Math.sign(state);
  }

  /** The thread that holds a lock at a glance, or 0. */
  holderOf(index: number): number {
    return this.peek(index) & OWNER;
  }

  /** Takes a lock if nobody holds it or waits for it. A dead owner goes unnoticed: `lockFor(index, 0)` looks. */
  tryLock(index: number): boolean {
    // Here and below, the usual case comes first and alone, so that it stays small enough to be inlined.
    const address = this.address;
    if (address < 0) return this.finishTry(index, this.grab(index));
    const state = swap(address + index * LOCK_BYTES, 0, SELF);
    return (state === 0 && switches[SWITCH] === 0) || this.finishTry(index, state);
  }

  lock(index: number): void {
    this.lockFor(index, Number.POSITIVE_INFINITY);
  }

  /** False if the time ran out. With 0 it never sleeps. */
  lockFor(index: number, timeoutMs: number): boolean {
    const address = this.address;
    if (address < 0) return this.finishLock(index, timeoutMs, this.grab(index));
    const state = swap(address + index * LOCK_BYTES, 0, SELF);
    return (state === 0 && switches[SWITCH] === 0) || this.finishLock(index, timeoutMs, state);
  }

  unlock(index: number): void {
    const address = this.address;
    if (address < 0 || switches[SWITCH] !== 0) this.unlockSlowly(index);
    else if (swap(address + index * LOCK_BYTES, SELF, 0) !== SELF) this.lockAt(index).release();
  }

  /** Frees every lock of a thread that has ended. Any number of threads may do so at once, or die doing so. */
  releaseAllOf(owner: number): void {
    const { words, at } = this.site;
    for (let index = 0; index < this.handle.count; index++) {
      const state = Atomics.load(words, at + index * LINE_WORDS);
      if ((state & OWNER) === owner) this.lockAt(index).releaseFor(owner, state);
    }
  }

  /** In the creator, gives the locks' memory back for reuse. No thread may use them afterwards. */
  dispose(): void {
    if (this.mustGiveBack) tableRegion.giveBack(this.site.at, this.handle.count * LINE_WORDS || LINE_WORDS);
    this.mustGiveBack = false;
  }

  private finishTry(index: number, state: number): boolean {
    const hasAcquired =
      state === 0 || ((state & OWNER) === 0 && this.lockAt(index).tryAcquire(() => false) !== TIMED_OUT);
    if (hasAcquired && isProfiled(this.site.threads)) this.probe.acquired(index);
    return hasAcquired;
  }

  private finishLock(index: number, timeoutMs: number, state: number): boolean {
    if (state !== 0) return this.lockSlowly(index, timeoutMs, state & OWNER);
    if (isProfiled(this.site.threads)) this.probe.acquired(index);
    return true;
  }

  private unlockSlowly(index: number): void {
    if (isProfiled(this.site.threads)) this.probe.releasing(index);
    const address = this.address;
    if (address >= 0 && swap(address + index * LOCK_BYTES, SELF, 0) === SELF) return;
    this.lockAt(index).release();
  }

  private peek(index: number): number {
    return this.site.words[this.site.at + index * LINE_WORDS] as number;
  }

  /** Takes an idle lock, and returns the word that was there. */
  private grab(index: number): number {
    const address = this.address;
    if (address >= 0) return swap(address + index * LOCK_BYTES, 0, SELF);
    const { words, at } = this.site;
    return Atomics.compareExchange(words, at + index * LINE_WORDS, 0, environment.thread);
  }

  private lockSlowly(index: number, timeoutMs: number, holder: number): boolean {
    const spins = timeoutMs > 0 && maySpin(this.address, this.handle.policy);
    if (spins && spinToTake(this.address + index * LOCK_BYTES, SELF)) return this.finishLock(index, timeoutMs, 0);
    const crowdedMs = Math.min(this.site.threads.used * FIRST_RECHECK.msPerThread, FIRST_RECHECK.latestMs);
    const wait = new Wait(true, timeoutMs, Math.max(RECHECK_MS, crowdedMs));
    wait.hasSpun = spins;
    const steps = this.lockAt(index).acquire(wait, (owner) => {
      this.onDeadOwner(owner);
      return false;
    });
    return this.probe.run(index, wait, steps, holder) !== TIMED_OUT;
  }

  private lockAt(index: number): RawMutex {
    const { words, at, threads } = this.site;
    const block = { words, at: at + index * LINE_WORDS };
    return new RawMutex(block, threads, this.handle.policy, new LazyLabel(this, index));
  }
}

/** Spares the slow path from building a name that only an error needs. */
class LazyLabel {
  readonly #table: LockTable;
  readonly #index: number;

  constructor(table: LockTable, index: number) {
    this.#table = table;
    this.#index = index;
  }

  waking(): void {
    this.#table.probe.waking(this.#index);
  }

  get label(): string {
    return `"${this.#table.nameOf(this.#index)}"`;
  }
}
