// chestlock/sync: locks for worker threads. It loads no package.
export { ChestlockError, InputError, LockError } from '../errors.js';
export { defineLock, type LockDefinition } from './define-lock.js';
export type { Lock, LockOptions, OwnerDeath } from './lock.js';
export { Mutex, type MutexHandle, type MutexOptions } from './mutex.js';
export type { Guard, WaitOptions } from './primitive.js';
export type { Backend, MutexPolicy } from './raw-mutex.js';
