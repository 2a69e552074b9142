/*
A lock from compare-and-swap: one in the cage at a time.
Exercise "cas-lock". Mark it with: chestlock grade cas-lock.mjs

The notice at the Mine Head says ONE IN THE CAGE AT A TIME, and there is no Mutex for miles. All you have is `words`,
a shared Int32Array of two zeros, and Atomics. Atomics.compareExchange(words, 0, expected, next) stores `next` only if
the word holds `expected`, and returns what it held, all in one step.

Write lock() and unlock(), which several threads call again and again.
- Once lock() has returned, no other call of it returns until that thread calls unlock().
- When the lock is free and threads want it, one of them gets it.

Spinning is allowed. When that passes, let the waiters sleep, with Atomics.wait() and Atomics.notify().
*/

export function lock(words) {}

export function unlock(words) {}
