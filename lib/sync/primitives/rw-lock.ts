// The public face of the read-write lock. The algorithm is in rw-sides.ts.
import { checkInteger, checkKeys } from '../../errors.js';
import { createFastSite, shareSite } from '../core/atomic-words.js';
import { type Handle, openHandle, type Site, toHandle } from '../core/handle.js';
import type { LocalLockOptions, Lock, OrderOptions } from './lock.js';
import { INSPECT, type Inspect, PRIMITIVE_KEYS, receivedOptions } from './primitive.js';
import { ReaderSlots } from './reader-slots.js';
import { ReadSide, WriteSide } from './rw-sides.js';

const DEFAULT_MAX_READERS = 64;
const MOST_READERS = 4096;

/** Options for `new RwLock`. */
export interface RwLockOptions extends OrderOptions {
  /** How many threads can read at once; more wait. The default is 64. */
  readonly maxReaders?: number | undefined;
}

/** Stands for an `RwLock` in another thread. */
export interface RwLockHandle extends Handle<'RwLock'> {
  readonly maxReaders: number;
  readonly checkOrder: boolean;
}

/**
 * A lock that many threads can hold for reading, or one for writing. Neither side starves.
 *
 * @example
 * const table = new RwLock({ name: 'prices' });
 * const price = await table.read.withLockAsync(() => prices[3]);
 * await table.write.withLockAsync(() => (prices[3] = 40));
 */
export class RwLock {
  /** The shared side. A thread may hold it several times, but not together with `write`. */
  readonly read: Lock;
  /** The exclusive side. If its owner dies, both sides throw `ERR_OWNER_DIED` until one is taken with `recover`. */
  readonly write: Lock;
  readonly #maxReaders: number;

  constructor(options?: RwLockOptions);
  /** @internal */
  constructor(options: RwLockOptions, received: Site);
  constructor(options: RwLockOptions = {}, received?: Site) {
    checkKeys('the options of an RwLock', options, [...PRIMITIVE_KEYS, 'maxReaders', 'checkOrder', 'recover']);
    this.#maxReaders = checkInteger('maxReaders', options.maxReaders ?? DEFAULT_MAX_READERS, 1, MOST_READERS);
    const site = received ?? createFastSite(ReaderSlots.wordsFor(this.#maxReaders));
    const slots = new ReaderSlots(site, this.#maxReaders);
    this.write = new WriteSide(site, options, slots);
    this.read = new ReadSide(site, { ...options, name: this.write.name }, slots);
  }

  /** The lock that `handle` stands for. */
  static from(handle: RwLockHandle, options: LocalLockOptions = {}): RwLock {
    checkKeys('the options', options, ['blockMainThread', 'recover']);
    const { blockMainThread, recover } = options;
    const site = openHandle('RwLock', handle, true);
    const { maxReaders, checkOrder } = handle;
    return new RwLock({ ...receivedOptions(handle, { blockMainThread }), maxReaders, checkOrder, recover }, site);
  }

  /** The name given at creation, or a made-up one. */
  get name(): string {
    return this.write.name;
  }

  /** Plain data for `RwLock.from` in any thread. */
  get handle(): RwLockHandle {
    const { name, site, checksOrder } = this.write;
    return { ...toHandle('RwLock', name, shareSite(site)), maxReaders: this.#maxReaders, checkOrder: checksOrder };
  }

  /** @internal */
  toJSON(): object {
    return this.write.toJSON();
  }

  /** @internal */
  [INSPECT](depth: number, options: object, inspect: Inspect): string {
    return this.write[INSPECT](depth, options, inspect);
  }
}
