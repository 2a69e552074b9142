// What the soak runs, by name. common.js says what a target is.
import { barrierTarget, channelTarget, semaphoreTarget } from './counters.js';
import { conditionTarget, lockAllTarget, mutexTarget, rwLockTarget } from './locks.js';

export const TARGETS = {
  adaptive: mutexTarget('adaptive'),
  fair: mutexTarget('fair'),
  spin: mutexTarget('spin'),
  RwLock: rwLockTarget,
  lockAll: lockAllTarget,
  Condition: conditionTarget,
  Semaphore: semaphoreTarget,
  Barrier: barrierTarget,
  'Channel of numbers': channelTarget('number'),
  'Channel of bytes': channelTarget('bytes'),
};
