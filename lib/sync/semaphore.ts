import { checkInteger, checkKeys, LockError } from '../errors.js';
import { takePlain } from './arena.js';
import { type Handle, openHandle, type Site, siteOf, toHandle } from './handle.js';
import {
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
import { Part } from './profile-memory.js';
import { Probe } from './profile-probe.js';
import { isProfiled } from './profile-switch.js';
import { type Steps, TaskLine, Wait } from './wait.js';

// A semaphore's words.
const STATE = 0; // the free permits, above the WAITED bit
const KEY = 1; // its identity in profiles, given when first needed
const SEMAPHORE_WORDS = 2;
const PERMITS_SHIFT = 1;
const MAX_PERMITS = 2 ** 30 - 1;

/** Options for `new Semaphore`. */
export interface SemaphoreOptions extends PrimitiveOptions {
  /** How many permits it starts with. */
  readonly permits: number;
}

/** Stands for a `Semaphore` in another thread. */
export type SemaphoreHandle = Handle<'Semaphore'>;

/** A count of permits. Any thread may release one, so they have no owner, and those that a dead thread took stay taken. */
export class Semaphore extends Primitive {
  readonly #line = new TaskLine();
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
    super('Semaphore', received ?? siteOf(takePlain(SEMAPHORE_WORDS)), options);
    if (received) return;
    this.site.words[this.site.at + STATE] = checkInteger('permits', options.permits, 0, MAX_PERMITS) << PERMITS_SHIFT;
  }

  /** The semaphore that `handle` stands for. */
  static from(handle: SemaphoreHandle, options?: LocalOptions): Semaphore {
    const site = openHandle('Semaphore', handle);
    return new Semaphore(receivedOptions(handle, options), site);
  }

  /** Plain data for `Semaphore.from` in any thread. */
  get handle(): SemaphoreHandle {
    return toHandle('Semaphore', this.name, this.site);
  }

  /** How many permits are free at this moment. */
  get permits(): number {
    return this.load(STATE) >> PERMITS_SHIFT;
  }

  /** Blocks until it has taken a permit. Waiting threads have no order. */
  acquire(options?: WaitOptions): void {
    this.checkBlocking('acquire', options);
    if (this.tryAcquire()) return;
    const wait = new Wait(true, options?.timeoutMs);
    this.#probe.run(0, wait, this.#acquire(wait));
  }

  /** Takes a permit if one is free, and tells whether it did. */
  tryAcquire(): boolean {
    const hasAcquired = this.#take() === undefined;
    if (hasAcquired && isProfiled(this.site.threads)) this.#probe.acquired(0);
    return hasAcquired;
  }

  /** Resolves once it has taken a permit. Tasks of one thread queue in order. */
  async acquireAsync(options?: WaitOptions): Promise<void> {
    checkWaitOptions(options);
    if (this.#line.isEmpty && this.tryAcquire()) return;
    await this.awaitTurn(options, (wait) => this.#acquire(wait), this.#line, this.#probe);
  }

  /** Adds permits. There may then be more than at the start. */
  release(count = 1): void {
    checkInteger('the number of permits', count, 0, MAX_PERMITS);
    for (;;) {
      const state = this.load(STATE);
      const permits = (state >> PERMITS_SHIFT) + count;
      if (permits > MAX_PERMITS) {
        throw new LockError('ERR_TOO_MANY_PERMITS', `${this.label} cannot hold more than ${MAX_PERMITS} permits`);
      }
      if (this.announce(STATE, state, permits << PERMITS_SHIFT)) return;
    }
  }

  /** Calls `callback` holding a permit. A promise from it throws `ERR_ASYNC_CALLBACK`. */
  withPermit<T>(callback: () => T, options?: WaitOptions): T {
    checkCallback('the callback', callback);
    this.checkBlocking('withPermit', options);
    this.acquire(options);
    try {
      return refusePromise(callback(), 'withPermit');
    } finally {
      this.release();
    }
  }

  /** Calls `callback` holding a permit, and holds it until the result settles. */
  async withPermitAsync<T>(callback: () => T | PromiseLike<T>, options?: WaitOptions): Promise<T> {
    checkCallback('the callback', callback);
    await this.acquireAsync(options);
    try {
      return await callback();
    } finally {
      this.release();
    }
  }

  /** `acquire`, for `using`. */
  guard(options?: WaitOptions): Guard {
    this.checkBlocking('guard', options);
    this.acquire(options);
    return createGuard(() => this.release());
  }

  /** `acquireAsync`, for `using`. */
  async guardAsync(options?: WaitOptions): Promise<Guard> {
    await this.acquireAsync(options);
    return createGuard(() => this.release());
  }

  /** Takes a permit, or else returns the word that showed none. */
  #take(): number | undefined {
    for (;;) {
      const state = this.load(STATE);
      const permits = state >> PERMITS_SHIFT;
      if (permits === 0) return state;
      if (this.announce(STATE, state, (permits - 1) << PERMITS_SHIFT)) return undefined;
    }
  }

  *#acquire(wait: Wait): Steps<void> {
    for (let empty = this.#take(); empty !== undefined; empty = this.#take()) {
      wait.observer?.sees(0);
      yield* this.awaitChange(wait, STATE, empty);
    }
  }
}
