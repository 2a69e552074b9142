import { describeValue, InputError, toErrorData } from '../../errors.js';

/** The thread that calls one of a lock's functions. */
export interface LockCaller {
  /** From 0 to `threads - 1`. No two threads have one number at once, but a dead thread's may be given to another. */
  readonly thread: number;
  /** How many threads share the lock. It never changes. */
  readonly threads: number;
}

/**
 * A lock of your own, for `--lock FILE`. Each lock is `words[at]` and the words after it, in shared memory. The
 * functions run in many threads at once, so they keep all that they share in those words. Each is always given one third
 * argument, which is typed as a rest so that code may still call a lock that has no use for it without one.
 */
export interface LockDefinition {
  /** Shown in results. */
  readonly name?: string;
  /**
   * How many Int32 words each lock has, from 1 (the default) to 64. A function may ask for 64 more for each thread.
   * They start as 0.
   */
  readonly words?: number | ((threads: number) => number);
  /** The most threads that can share it, 2 or more. Default: any number. */
  readonly maxThreads?: number;
  /** Called once for each lock, before any thread uses it. */
  init?(words: Int32Array, at: number, ...sharing: Pick<LockCaller, 'threads'>[]): void;
  /** Returns once the calling thread holds the lock. */
  lock(words: Int32Array, at: number, ...caller: LockCaller[]): void;
  /** Releases the lock, which `caller` holds. If that thread has died, a game calls this on another in its name. */
  unlock(words: Int32Array, at: number, ...caller: LockCaller[]): void;
  /** Takes the lock if that needs no waiting, and tells whether it did. */
  tryLock?(words: Int32Array, at: number, ...caller: LockCaller[]): boolean;
}

const MAX_WORDS = 64;
const REQUIRED = ['lock', 'unlock'];
const OPTIONAL = ['init', 'tryLock'];
const ASYNC_OR_GENERATOR = /^\[object (Async|Generator)/;

/** Why `value` is not a `LockDefinition`, or `undefined` if it is one. */
export function checkLockDefinition(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null) {
    return `a lock must be an object with the functions lock and unlock, not ${describeValue(value)}`;
  }
  const definition = value as Record<string, unknown>;
  for (const key of [...REQUIRED, ...OPTIONAL]) {
    const method = definition[key];
    if (method === undefined && OPTIONAL.includes(key)) continue;
    if (typeof method !== 'function') return `a lock's ${key} must be a function, not ${describeValue(method)}`;
    if (ASYNC_OR_GENERATOR.test(Object.prototype.toString.call(method))) {
      return `a lock's ${key} must be a plain function that blocks, not an async function or a generator`;
    }
  }
  const { name = '', words = 1, maxThreads = Number.POSITIVE_INFINITY } = definition;
  if (typeof name !== 'string') return `a lock's name must be a string, not ${describeValue(name)}`;
  if (typeof words !== 'function' && !isWithin(words, 1, MAX_WORDS)) {
    return `a lock's words must be a function of the number of threads, or a whole number from 1 to ${MAX_WORDS}, not ${describeValue(words)}`;
  }
  if (maxThreads !== Number.POSITIVE_INFINITY && !isWithin(maxThreads, 2, Number.MAX_SAFE_INTEGER)) {
    return `a lock's maxThreads must be a whole number of at least 2, not ${describeValue(maxThreads)}`;
  }
  return undefined;
}

function isWithin(value: unknown, least: number, most: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

/** How many words one lock needs when `threads` threads share it. */
export function lockWords(definition: LockDefinition, threads: number): number {
  if (typeof definition.words !== 'function') return definition.words ?? 1;
  const refuse = (fault: string, options?: ErrorOptions): InputError =>
    new InputError('ERR_INVALID_LOCK', `a lock's words(${threads}) ${fault}`, options);
  let words: unknown;
  try {
    words = definition.words(threads);
  } catch (cause) {
    throw refuse(`threw: ${toErrorData(cause).message}`, { cause });
  }
  const most = MAX_WORDS * (threads + 1);
  if (isWithin(words, 1, most)) return words;
  throw refuse(`must give a whole number from 1 to ${most}, not ${describeValue(words)}`);
}

/**
 * Checks a lock of your own and returns it. Make it a module's default export.
 *
 * @example
 * export default defineLock({
 *   name: 'two-state',
 *   lock(words, at) {
 *     while (Atomics.exchange(words, at, 1) === 1) Atomics.wait(words, at, 1);
 *   },
 *   unlock(words, at) {
 *     Atomics.store(words, at, 0);
 *     Atomics.notify(words, at, 1);
 *   },
 * });
 */
export function defineLock<Definition extends LockDefinition>(definition: Definition): Definition {
  const problem = checkLockDefinition(definition);
  if (problem !== undefined) throw new InputError('ERR_INVALID_LOCK', problem);
  return definition;
}
