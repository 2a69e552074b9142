import { describeValue, InputError } from '../errors.js';

/**
 * A lock of your own, for `--lock FILE`. Each lock is `words[at]` and the words after it, in shared memory. The
 * functions run in many threads at once, so they keep all that they share in those words.
 */
export interface LockDefinition {
  /** Shown in results. */
  readonly name?: string;
  /** How many Int32 words each lock has, from 1 (the default) to 64. They start as 0. */
  readonly words?: number;
  /** Called once for each lock, before any thread uses it. */
  init?(words: Int32Array, at: number): void;
  /** Returns once the calling thread holds the lock. */
  lock(words: Int32Array, at: number): void;
  /** Releases the lock, which the calling thread holds. */
  unlock(words: Int32Array, at: number): void;
  /** Takes the lock if that needs no waiting, and tells whether it did. */
  tryLock?(words: Int32Array, at: number): boolean;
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
  const { name = '', words = 1 } = definition;
  if (typeof name !== 'string') return `a lock's name must be a string, not ${describeValue(name)}`;
  if (!Number.isInteger(words) || (words as number) < 1 || (words as number) > MAX_WORDS) {
    return `a lock's words must be a whole number from 1 to ${MAX_WORDS}, not ${describeValue(words)}`;
  }
  return undefined;
}

/** Checks a lock of your own and returns it. Make it a module's default export. */
export function defineLock<Definition extends LockDefinition>(definition: Definition): Definition {
  const problem = checkLockDefinition(definition);
  if (problem !== undefined) throw new InputError('ERR_INVALID_LOCK', problem);
  return definition;
}
