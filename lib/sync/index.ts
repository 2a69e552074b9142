// chestlock/sync: locks for worker threads. It loads no package.
export { ChestlockError, InputError, LockError } from '../errors.js';
export type { Backend, MutexPolicy } from './core/raw-mutex.js';
export { Barrier, type BarrierHandle, type BarrierOptions } from './primitives/barrier.js';
export { Channel, type ChannelHandle, type ChannelOptions, type ChannelType } from './primitives/channel.js';
export { Condition, type ConditionHandle, type ConditionOptions } from './primitives/condition.js';
export { defineLock, type LockCaller, type LockDefinition } from './primitives/define-lock.js';
export type { Lock, LockOptions, OwnerDeath } from './primitives/lock.js';
export { lockAll, lockAllAsync } from './primitives/lock-all.js';
export { Mutex, type MutexHandle, type MutexOptions } from './primitives/mutex.js';
export type { Guard, LocalOptions, WaitOptions } from './primitives/primitive.js';
export { RwLock, type RwLockHandle, type RwLockOptions } from './primitives/rw-lock.js';
export { type PermitOptions, Semaphore, type SemaphoreHandle, type SemaphoreOptions } from './primitives/semaphore.js';
export type {
  Blame,
  CallSite,
  LockProfile,
  Profile,
  ProfileEvent,
  SiteWaiting,
  Spread,
  ThreadProfile,
  UnrecordedTime,
  Usage,
  WaitBucket,
  WaitShare,
} from './profiler/profile.js';
export { type ProfileOptions, type RunningProfile, startProfile } from './profiler/profiler.js';
