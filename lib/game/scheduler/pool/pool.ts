import type { ResourceLimits } from 'node:worker_threads';
import { ChestlockError, checkInteger, checkKeys, invalidOption } from '../../../errors.js';
import { LIMITS } from '../../world/memory/limits.js';
import { PooledThread } from './pooled-thread.js';
import { SpareMemory } from './spare-memory.js';

/** Options of `createPool`. */
export interface PoolOptions {
  /** How many threads, all started at once. Default: it grows to what its games need, up to 256. */
  readonly threads?: number;
  /** Node's limits for each thread. Default: a heap of 2,048 MB, past which a thread dies. */
  readonly resourceLimits?: ResourceLimits;
}

/** Warm threads and memory for many games. An idle pool doesn't keep the process alive. */
export interface Pool {
  /** How many threads it has now. */
  readonly threads: number;
  /** Waits for the games that have begun, then ends the threads. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

const DEFAULT_LIMITS: ResourceLimits = {
  // Below this, Node 20 calls V8's built-ins indirectly, and code that isn't optimized yet runs a tenth slower.
  maxOldGenerationSizeMb: 2048,
  // A robot's objects are short-lived, so a larger young generation would only add to what each thread costs.
  maxYoungGenerationSizeMb: 4,
  // The default reserves so much address space that workers abort under `ulimit -v`.
  codeRangeSizeMb: 16,
};

interface Request {
  readonly count: number;
  grant(threads: PooledThread[]): void;
}

/** The pool, with the side that only the library sees. */
export class ThreadPool implements Pool {
  readonly memory = new SpareMemory();
  /** The most threads that it can have. */
  readonly capacity: number;
  readonly #limits: ResourceLimits;
  readonly #threads: PooledThread[] = [];
  readonly #idle: PooledThread[] = [];
  readonly #requests: Request[] = [];
  readonly #users = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  constructor(options: PoolOptions = {}) {
    checkKeys('the options of createPool()', options, ['threads', 'resourceLimits']);
    const { threads, resourceLimits = {} } = options;
    checkKeys('resourceLimits', resourceLimits, [...Object.keys(DEFAULT_LIMITS), 'stackSizeMb']);
    for (const [name, size] of Object.entries(resourceLimits)) {
      if (!(typeof size === 'number' && size > 0)) throw invalidOption(`resourceLimits.${name}`, 'above 0', size);
    }
    this.capacity = threads === undefined ? LIMITS.threads : checkInteger('threads', threads, 1, LIMITS.threads);
    this.#limits = { ...DEFAULT_LIMITS, ...resourceLimits };
    this.#grow(threads ?? 0);
  }

  get threads(): number {
    return this.#threads.length;
  }

  /** Counts `work` as a game that has begun, which `close` waits for. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#closed !== undefined) throw new ChestlockError('ERR_POOL_CLOSED', 'this pool is closed');
    const running = work();
    this.#users.add(running);
    try {
      return await running;
    } finally {
      this.#users.delete(running);
    }
  }

  /**
   * Waits until `count` threads are free at once, first come, first served. If `signal` aborts first, it gives none.
   */
  reserve(count: number, signal?: AbortSignal): Promise<PooledThread[]> {
    if (signal?.aborted) return Promise.resolve([]);
    return new Promise((resolve) => {
      const withdraw = (): void => {
        this.#requests.splice(this.#requests.indexOf(request), 1);
        resolve([]);
        this.#serve();
      };
      const request: Request = {
        count,
        grant(threads) {
          signal?.removeEventListener('abort', withdraw);
          resolve(threads);
        },
      };
      signal?.addEventListener('abort', withdraw, { once: true });
      this.#requests.push(request);
      this.#serve();
    });
  }

  /** Takes back reserved threads whose tasks have ended. */
  release(threads: readonly PooledThread[]): void {
    // To the front, so that the next game gets the threads whose code is already compiled.
    this.#idle.unshift(...threads);
    this.#serve();
  }

  close(): Promise<void> {
    this.#closed ??= Promise.allSettled(this.#users).then(async () => {
      this.memory.clear();
      await Promise.all(this.#threads.splice(0).map((thread) => thread.close()));
    });
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #serve(): void {
    for (let request = this.#requests[0]; request !== undefined; request = this.#requests[0]) {
      // It grows to its largest game, not to the sum of them: a thousand games started at once queue up.
      this.#grow(request.count - this.#threads.length);
      if (this.#idle.length < request.count) return;
      this.#requests.shift();
      request.grant(this.#idle.splice(0, request.count));
    }
  }

  #grow(count: number): void {
    for (let added = 0; added < count; added++) {
      const thread = new PooledThread(this.#limits);
      this.#threads.push(thread);
      this.#idle.push(thread);
    }
  }
}

/**
 * Makes a pool, to pass as `pool` to any number of games. Games that don't fit side by side wait their turn.
 *
 * @example
 * const pool = createPool();
 * for (const seed of [1, 2, 3]) await simulate({ pool, seed, players: [{ name: 'Ada', strategy: 'greedy' }] });
 * await pool.close();
 */
export function createPool(options?: PoolOptions): Pool {
  return new ThreadPool(options);
}

/** Runs `work` on the caller's pool, or on one that lasts just as long. */
export async function withPool<Result>(
  given: Pool | undefined,
  work: (pool: ThreadPool) => Promise<Result>,
): Promise<Result> {
  if (given !== undefined && !(given instanceof ThreadPool)) throw invalidOption('pool', 'made by createPool()', given);
  const pool = given ?? new ThreadPool();
  try {
    return await pool.use(() => work(pool));
  } finally {
    if (given === undefined) await pool.close();
  }
}
