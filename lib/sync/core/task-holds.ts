// A lock's owner is a thread, so any task of that thread could unlock it. But the hold of a `withLockAsync` or an async
// guard is known to be one task's, and is kept here so that another task's stray `unlock()` can be refused.
import type { GuardedHolds } from './guarded-holds.js';
import { setAside } from './set-aside.js';
import { perThread } from './this-thread.js';

/** A hold that only its own task may end. */
export interface TaskHold {
  isOver: boolean;
  /** Those of the object through which it was taken. A wait may be given another object for the lock. */
  readonly guards: GuardedHolds;
}

/** By the lock's id. Entries that have become empty stay for a while, since a `Map` is slow to add and delete keys. */
const holds = perThread('task holds 4', () => new Map<string, TaskHold[]>());
const SPARE_ENTRIES = 64;

/**
 * Its word is how many locks have such holds. An `unlock` reads it first. V8 makes that a single load if the array has a
 * buffer of its own from the start.
 */
export const taskHeldLocks = perThread('task-held locks 4', () => new Int32Array(new ArrayBuffer(4)));

/** A lock's holds, or nothing if it has none. */
export function taskHoldsOf(lockId: string): readonly TaskHold[] | undefined {
  const ofLock = holds.get(lockId);
  return ofLock?.length ? ofLock : undefined;
}

export function addTaskHold(lockId: string, hold: TaskHold): void {
  if ((holds.get(lockId) ?? addEntry(lockId)).push(hold) === 1) (taskHeldLocks[0] as number)++;
}

export function removeTaskHold(lockId: string, hold: TaskHold): void {
  const ofLock = holds.get(lockId);
  const index = ofLock?.indexOf(hold) ?? -1;
  if (ofLock === undefined || index < 0) return;
  const last = ofLock.pop() as TaskHold;
  if (last !== hold) ofLock[index] = last;
  if (ofLock.length === 0) (taskHeldLocks[0] as number)--;
}

/** Removes all of a lock's holds, and returns them. */
export function takeTaskHolds(lockId: string): readonly TaskHold[] {
  const taken = holds.get(lockId)?.splice(0) ?? [];
  if (taken.length > 0) (taskHeldLocks[0] as number)--;
  return taken;
}

export function forgetTaskHolds(): () => void {
  const restore = setAside(holds);
  const count = taskHeldLocks[0] as number;
  taskHeldLocks[0] = 0;
  return () => {
    restore();
    taskHeldLocks[0] = count;
  };
}

function addEntry(lockId: string): TaskHold[] {
  if (holds.size > 2 * (taskHeldLocks[0] as number) + SPARE_ENTRIES) {
    for (const [id, ofLock] of holds) if (ofLock.length === 0) holds.delete(id);
  }
  const entry: TaskHold[] = [];
  holds.set(lockId, entry);
  return entry;
}
