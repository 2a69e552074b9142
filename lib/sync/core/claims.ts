/*
 * Overtaking keeps a lock busy while sleepers wake, but could starve one. So a waiter that has been overtaken for
 * `environment.starvedMs` claims the lock and becomes its heir, much as in the starvation mode of Go's sync.Mutex. Only an
 * older waiter can displace it.
 *
 * The claim holds only for a lease after the release, since the heir may be dead, or an async task whose thread is busy.
 * The lease grows with the heir's wait, or a thread that is always a little too slow, such as a loaded server's, would
 * never get its turn. But nobody uses the lock during a lease, so a thread whose task was slow to come makes no claims
 * for a while.
 */

import { environment } from './environment.js';

export const SHORTEST_LEASE_MS = 2;
const LEASE_SHARE_OF_WAIT = 1 / 4;
const LONGEST_LEASE_MS = 50;
/** So the tasks of one thread keep a lock unused for at most a fifth of the time. */
const PAUSE_PER_UNUSED_TIME = 4;

/** Times in shared words are in sixteenths of a millisecond, and wrap. */
const TICKS_PER_MS = 16;
export const toTicks = (ms: number): number => (ms * TICKS_PER_MS) | 0;
export const ticksSince = (ticks: number): number => (toTicks(environment.now()) - ticks) >>> 0;

/** For how many ticks a lock is kept for an heir that had waited so many when it was released. */
export function leaseAfter(waited: number): number {
  return Math.min(Math.max(waited * LEASE_SHARE_OF_WAIT, toTicks(SHORTEST_LEASE_MS)), toTicks(LONGEST_LEASE_MS));
}

let pausedUntilMs = Number.NEGATIVE_INFINITY;

export function mayTasksClaim(): boolean {
  return environment.now() >= pausedUntilMs;
}

/** Notes that a claim by one of this thread's tasks has kept a lock unused for so many ticks. */
export function pauseTaskClaims(unused: number): void {
  pausedUntilMs = Math.max(pausedUntilMs, environment.now() + (unused / TICKS_PER_MS) * PAUSE_PER_UNUSED_TIME);
}

/** Ends any pause, and returns a function that brings it back. */
export function forgetTaskClaims(): () => void {
  const before = pausedUntilMs;
  pausedUntilMs = Number.NEGATIVE_INFINITY;
  return () => {
    pausedUntilMs = before;
  };
}
