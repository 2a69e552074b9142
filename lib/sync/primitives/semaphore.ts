import { checkInteger, checkKeys, LockError } from '../../errors.js';
import { atomicWordsOf, createFastSite, shareSite } from '../core/atomic-words.js';
import { type Handle, openHandle, type Site, toHandle } from '../core/handle.js';
import { homeThreads, tryAdd } from '../core/home.js';
import { PROFILES } from '../core/thread-table.js';
import { type Steps, TaskLine, Wait } from '../core/wait.js';
import { Part } from '../profiler/memory.js';
import { Probe } from '../profiler/probe.js';
import { isProfiled } from '../profiler/switch.js';
import {
  callThenRelease,
  checkCallback,
  checkWaitOptions,
  createGuard,
  type Guard,
  type LocalOptions,
  PRIMITIVE_KEYS,
  Primitive,
  type PrimitiveOptions,
  receivedOptions,
  refusePromise,
  type WaitOptions,
} from './primitive.js';

// V8 folds a module's private constants into the fast paths, but loads and checks whatever is imported or exported.
const add = tryAdd;
const switches = homeThreads.words;
const SWITCH = PROFILES;

// A semaphore's words.
const STATE = 0; // the free permits, above the WAITED bit
const KEY = 1; // its identity in profiles, given when first needed
const SEMAPHORE_WORDS = 2;
const WAITED = 1; // set by `awaitChange`, and cleared by the next release, which wakes all waiters
const PERMITS_SHIFT = 1;
/** One more would make STATE negative. */
const MAX_PERMITS = 2 ** 30 - 1;
const ONE_PERMIT = 1 << PERMITS_SHIFT;
/** What `#take` gives in place of a state, none of which is negative. */
const TAKEN = -1;

/** Options for `new Semaphore`. */
export interface SemaphoreOptions extends PrimitiveOptions {
  /** How many permits it starts with. */
  readonly permits: number;
}

/** Options for taking permits. */
export interface PermitOptions extends WaitOptions {
  /** How many permits to take, all at once or none. The default is 1. */
  readonly count?: number | undefined;
}

/** Stands for a `Semaphore` in another thread. */
export type SemaphoreHandle = Handle<'Semaphore'>;

/** `recover` means nothing here, but one object of options may serve a lock too. */
const PERMIT_KEYS = ['count', 'timeoutMs', 'signal', 'blockMainThread', 'recover'];

function countIn(options: PermitOptions | undefined): number {
  if (options === undefined) return 1;
  checkKeys('the options', options, PERMIT_KEYS);
  return options.count === undefined ? 1 : checkInteger('count', options.count, 0, MAX_PERMITS);
}

function withoutCount(options: PermitOptions | undefined): WaitOptions | undefined {
  if (options === undefined || !('count' in options)) return options;
  const { timeoutMs, signal, blockMainThread } = options;
  return { timeoutMs, signal, blockMainThread };
}

/**
 * A count of permits. Any thread may release one, so they have no owner, and those that a dead thread took stay taken.
 *
 * @example
 * const megabytes = new Semaphore({ permits: 512 });
 * await megabytes.withPermitAsync(() => resize(image), { count: 40 });
 */
export class Semaphore extends Primitive {
  readonly #words = atomicWordsOf(this.site);
  /** STATE's address for the fast paths, or -1. They are the first round of `#take` and of `#add`, for one permit. */
  readonly #address: number = this.#words.address;
  /** The same, but -1 where `acquire()` must refuse to block. */
  readonly #blockingAddress: number = this.mayBlock ? this.#address : -1;
  readonly #line = new TaskLine(this.site.id);
  readonly #probe = new Probe(this.site.threads, {
    extent: Part.whole,
    isOwnerless: true,
    keyOf: () => this.site.threads.keyAt(this.site.words, this.site.at + KEY),
    nameOf: () => this.name,
    holderOf: () => 0,
  });

  constructor(options: SemaphoreOptions);
  /** @internal */
  constructor(options: PrimitiveOptions, received: Site);
  constructor(options: Partial<SemaphoreOptions>, received?: Site) {
    checkKeys('the options of a Semaphore', options, [...PRIMITIVE_KEYS, 'permits']);
    super('Semaphore', received ?? createFastSite(SEMAPHORE_WORDS), options);
    if (received) return;
    this.site.words[this.site.at + STATE] = checkInteger('permits', options.permits, 0, MAX_PERMITS) << PERMITS_SHIFT;
  }

  /** The semaphore that `handle` stands for. */
  static from(handle: SemaphoreHandle, options?: LocalOptions): Semaphore {
    const site = openHandle('Semaphore', handle, true);
    return new Semaphore(receivedOptions(handle, options), site);
  }

  /** Plain data for `Semaphore.from` in any thread. */
  get handle(): SemaphoreHandle {
    return toHandle('Semaphore', this.name, shareSite(this.site));
  }

  /** How many permits are free at this moment. */
  get permits(): number {
    return this.#words.load(STATE) >> PERMITS_SHIFT;
  }

  /** Blocks until it has taken its permits. Waiting threads have no order, so small counts can overtake a large one. */
  acquire(options?: PermitOptions): void {
    const address = this.#blockingAddress;
    if (address < 0 || options !== undefined || add(address, -ONE_PERMIT, 0) === 0) this.#acquire('acquire', options);
    else if (switches[SWITCH] !== 0) this.#probe.acquired(0);
  }

  /** Takes the permits if they are free, and tells whether it did. */
  tryAcquire(options?: Pick<PermitOptions, 'count'>): boolean {
    return this.#tryAcquire(countIn(options));
  }

  /** Resolves once it has taken its permits. Tasks of one thread queue in order. */
  acquireAsync(options?: PermitOptions): Promise<void> {
    return this.#acquireAsync(options, false, () => {});
  }

  /** Adds permits. There may then be more than at the start. */
  release(count = 1): void {
    const address = this.#address;
    if (address < 0 || count !== 1 || add(address, ONE_PERMIT, WAITED) === 0) this.#add(count);
  }

  /** Calls `callback` holding the permits. A promise from it throws `ERR_ASYNC_CALLBACK`. */
  withPermit<T>(callback: () => T, options?: PermitOptions): T {
    checkCallback('the callback', callback);
    const count = this.#acquire('withPermit', options);
    try {
      return refusePromise(callback(), 'withPermit');
    } finally {
      this.release(count);
    }
  }

  /**
   * Calls `callback` holding the permits, and holds them until the result settles. It asks for them a microtask after the
   * call, so that the caller's own code never runs holding them.
   */
  async withPermitAsync<T>(callback: () => T | PromiseLike<T>, options?: PermitOptions): Promise<T> {
    checkCallback('the callback', callback);
    return await this.#acquireAsync(options, true, (count) => callThenRelease(callback, () => this.release(count)));
  }

  /** `acquire`, for `using`. */
  guard(options?: PermitOptions): Guard {
    const count = this.#acquire('guard', options);
    return createGuard(() => this.release(count));
  }

  /** `acquireAsync`, for `using`. */
  guardAsync(options?: PermitOptions): Promise<Guard> {
    return this.#acquireAsync(options, false, (count) => createGuard(() => this.release(count)));
  }

  /** Takes permits for a task, and calls `enter` with their number before any other code can run. */
  async #acquireAsync<T>(
    options: PermitOptions | undefined,
    isDeferred: boolean,
    enter: (count: number) => T | Promise<T>,
  ): Promise<T> {
    const count = countIn(options);
    const waitOptions = withoutCount(options);
    checkWaitOptions(waitOptions);
    if (this.#line.defers(isDeferred)) {
      const resumeCall = isProfiled(this.site.threads) ? this.#probe.deferCall() : undefined;
      await undefined;
      this.#line.resume();
      waitOptions?.signal?.throwIfAborted();
      resumeCall?.();
    }
    if (this.#line.isEmpty && this.#tryAcquire(count)) return enter(count);
    const algorithm = (wait: Wait): Steps<void> => this.#awaitPermits(wait, count);
    return await this.awaitTurn(waitOptions, algorithm, this.#line, this.#probe, () => enter(count));
  }

  /** The blocking call `method`. It gives how many permits it took. */
  #acquire(method: string, options: PermitOptions | undefined): number {
    const count = countIn(options);
    this.checkBlocking(method, withoutCount(options));
    if (!this.#tryAcquire(count)) {
      const wait = new Wait(true, options?.timeoutMs);
      this.#probe.run(0, wait, this.#awaitPermits(wait, count));
    }
    return count;
  }

  #tryAcquire(count: number): boolean {
    if (this.#take(count) !== TAKEN) return false;
    if (isProfiled(this.site.threads)) this.#probe.acquired(0);
    return true;
  }

  /** Gives `TAKEN`, or else the state that showed too few. It leaves WAITED set for those who need more than is left. */
  #take(count: number): number {
    const words = this.#words;
    for (let state = words.load(STATE); ; ) {
      if (state >> PERMITS_SHIFT < count) return state;
      const seen = words.swap(STATE, state, state - (count << PERMITS_SHIFT));
      if (seen === state) return TAKEN;
      state = seen;
    }
  }

  *#awaitPermits(wait: Wait, count: number): Steps<void> {
    for (let state = this.#take(count); state !== TAKEN; state = this.#take(count)) {
      wait.observer?.sees(0);
      yield* this.awaitChange(wait, STATE, state);
    }
  }

  #add(count: number): void {
    checkInteger('the number of permits', count, 0, MAX_PERMITS);
    const words = this.#words;
    for (let state = words.load(STATE); ; ) {
      const permits = (state >> PERMITS_SHIFT) + count;
      if (permits > MAX_PERMITS) {
        throw new LockError('ERR_TOO_MANY_PERMITS', `${this.label} cannot hold more than ${MAX_PERMITS} permits`);
      }
      const seen = words.swap(STATE, state, permits << PERMITS_SHIFT);
      if (seen === state) {
        if (state & WAITED) words.notify(STATE);
        return;
      }
      state = seen;
    }
  }
}
