import { MAX_THREAD } from './thread-table.js';

// A mutex's words. All zeros is a free mutex.
export const STATE = 0; // the owner and flags, below
export const BELL = 1; // raised to wake the LISTENERS
export const CLAIM = 2; // while CLAIMED: when the heir began to wait
export const FREED = 3; // while CLAIMED and without an owner: when the lock was released
export const KEY = 4; // the lock's identity, given when first needed
export const TICKET = 5; // the next place in the fair queue
export const MUTEX_WORDS = 6;

/*
 * STATE. The fast path swaps 0 for a thread's id and back, so any flag sends both lock and unlock here.
 *
 *   bits       meaning                                          set by               cleared by
 *   OWNER      the holder. A dead one stays until it is         the acquirer         the release
 *              taken over, which is how others learn of it
 *   SLEEPERS   blocking waiters may sleep on STATE              a waiter             the release, which wakes one
 *   LISTENERS  async waiters, the heir or the first of the      a waiter             the release, which wakes all
 *              fair queue may sleep on BELL
 *   CLAIMED    once free, the lock is kept for the heir         a starved waiter     an acquirer; a leaving heir
 *   QUEUED     once free, it is kept for the fair queue         a queued waiter      an acquirer, if none is left
 *
 * A thread that has slept on STATE may have taken the only wake-up, so it sets SLEEPERS again whatever it does next.
 * Async waiters keep off STATE, because a busy or aborted one would swallow that wake-up.
 * Only a thread itself ever makes it the owner, so one that dies while waiting owns nothing.
 */
export const OWNER = MAX_THREAD;
export const SLEEPERS = 1 << 27;
export const LISTENERS = 1 << 28;
export const CLAIMED = 1 << 29;
export const QUEUED = 1 << 30;
