// What a call does about a lock whose owner has died: it refuses the lock, or runs the user's `recover` holding it.
import { LockError } from '../../errors.js';
import { environment } from '../core/environment.js';
import type { GuardedHolds } from '../core/guarded-holds.js';
import { describeThread, nodeThreadIdOf } from '../core/home.js';
import type { OnDeadOwner, RawMutex } from '../core/raw-mutex.js';
import { addTaskHold, removeTaskHold, type TaskHold, taskHoldsOf } from '../core/task-holds.js';
import { refusePromise } from './primitive.js';

/** What `recover` is told. */
export interface OwnerDeath {
  /** The lock's name. */
  readonly name: string;
  /** Node's `threadId` of the worker that ended while holding it. */
  readonly threadId: number;
}

/** @internal */
export type Recover = ((death: OwnerDeath) => unknown) | undefined;

/** What a repair needs of a `Lock`. */
interface Repairable {
  readonly name: string;
  readonly label: string;
  readonly id: string;
  readonly isShared: boolean;
  readonly raw: RawMutex;
  readonly guards: GuardedHolds;
  grab(blocks: boolean): boolean;
  releasing(): void;
  repaired(): void;
  repairFailed(deadOwner: number): void;
}

/** @internal Takes a dead owner's lock over only if it can be repaired. */
export function decideOnDeath(lock: Repairable, recover: Recover): OnDeadOwner {
  return (owner) => {
    if (recover) return true;
    const cause = `${describeThread(owner)} ended while holding ${lock.label}`;
    throw new LockError('ERR_OWNER_DIED', `${cause}: take it with { recover } to repair what it guards`);
  };
}

/** @internal For a blocking call that has taken the lock over. If it throws, the lock is not held. */
export function repair(lock: Repairable, deadOwner: number, recover: Recover): void {
  try {
    refusePromise(recover?.(deathOf(lock, deadOwner)), 'lock');
  } catch (error) {
    abandonRepair(lock, deadOwner, true);
    throw error;
  }
  lock.repaired();
}

/** @internal `repair` for a task. It calls `enter` before any other code can run. */
export async function repairAsync<T>(
  lock: Repairable,
  deadOwner: number,
  recover: Recover,
  enter: () => T | Promise<T>,
): Promise<T> {
  const hold: TaskHold = { isOver: false, guards: lock.guards };
  addTaskHold(lock.id, hold);
  // A condition's wait takes the hold away, but a reader's repair keeps the gate through that.
  const isKept = (): boolean => lock.isShared || taskHoldsOf(lock.id)?.includes(hold) === true;
  try {
    await recover?.(deathOf(lock, deadOwner));
    if (!isKept()) throw lock.guards.abandonedError();
  } catch (error) {
    abandonRepair(lock, deadOwner, isKept());
    throw error;
  } finally {
    hold.isOver = true;
    removeTaskHold(lock.id, hold);
  }
  lock.repaired();
  return enter();
}

function deathOf({ name }: Repairable, deadOwner: number): OwnerDeath {
  return { name, threadId: nodeThreadIdOf(deadOwner) };
}

/**
 * `recover` may have let go of the lock, by `unlock` or in a condition's wait. Then another thread or task may have it,
 * and the death is put back only if nobody does.
 */
function abandonRepair(lock: Repairable, deadOwner: number, mayStillHold: boolean): void {
  const isHeld = mayStillHold && lock.raw.owner === environment.thread;
  if (isHeld) lock.releasing();
  if (isHeld || lock.grab(false)) lock.repairFailed(deadOwner);
}
