// The tasks of one event loop among which a search may choose.
import type { Task } from '../../runtime/internal.js';

export interface Offer {
  /** Those that cost no preemption come first. Each group is oldest first. */
  readonly tasks: readonly Task[];
  readonly free: number;
}

/** When a task can run: never, at some virtual time, or else at negative infinity, if it needs no time to pass. */
export function alarmOf({ dueMs, recheckMs }: Task, rechecks: boolean): number {
  if (dueMs === undefined) return Number.NEGATIVE_INFINITY;
  return rechecks && recheckMs !== undefined ? Math.min(dueMs, recheckMs) : dueMs;
}

/**
 * Time passes by itself only when there is nothing else to run, and then up to the nearest deadline. A task that needs
 * more time than that can still come next, if the others are slow, at the cost of a preemption.
 */
export function offerOf(enabled: readonly Task[], nowMs: number, rechecks: boolean): Offer {
  if (enabled.every(({ dueMs }) => dueMs === undefined)) return { tasks: enabled, free: enabled.length };
  let soonestMs = Number.POSITIVE_INFINITY;
  for (const task of enabled) soonestMs = Math.min(soonestMs, alarmOf(task, rechecks));
  const freeUntilMs = Math.max(nowMs, soonestMs);
  const free: Task[] = [];
  const costly: Task[] = [];
  for (const task of enabled) {
    const alarmMs = alarmOf(task, rechecks);
    if (Number.isFinite(alarmMs) || alarmMs < 0) (alarmMs <= freeUntilMs ? free : costly).push(task);
  }
  return { tasks: costly.length === 0 ? free : free.concat(costly), free: free.length };
}
