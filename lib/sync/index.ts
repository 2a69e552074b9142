// chestlock/sync: locks for worker threads. It loads no package.
export { ChestlockError, InputError, LockError } from '../errors.js';
export { Barrier, type BarrierHandle, type BarrierOptions } from './barrier.js';
export { Channel, type ChannelHandle, type ChannelOptions, type ChannelType } from './channel.js';
export { Condition, type ConditionHandle, type ConditionOptions } from './condition.js';
export { defineLock, type LockDefinition } from './define-lock.js';
export type { Lock, LockOptions, OwnerDeath } from './lock.js';
export { lockAll, lockAllAsync } from './lock-all.js';
export { Mutex, type MutexHandle, type MutexOptions } from './mutex.js';
export type { Guard, LocalOptions, WaitOptions } from './primitive.js';
export type { Blame, LockProfile, Profile, ProfileEvent, Spread, ThreadProfile, Usage, WaitBucket } from './profile.js';
export { type ProfileOptions, type RunningProfile, startProfile } from './profiler.js';
export type { Backend, MutexPolicy } from './raw-mutex.js';
export { RwLock, type RwLockHandle, type RwLockOptions } from './rw-lock.js';
export { Semaphore, type SemaphoreHandle, type SemaphoreOptions } from './semaphore.js';
