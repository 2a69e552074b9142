/*
A reusable barrier: nobody starts a stroke until all have finished the last.
Exercise "barrier". Mark it with: chestlock grade barrier.mjs

The ferry is rowed by a crew of `rowers` threads, numbered from 0. After each stroke every rower calls waitForAll(),
since one who got a stroke ahead would turn the ferry in a circle.

Write waitForAll(). Barrier is this very thing, so do without it.
- A rower's first call returns only when every rower has made their first call, and so on for each later one.
- Once all have called, all return.
- It works for any number of strokes, even if a quick rower is back before a slow one has left.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(rowers) {
  return {};
}

export function waitForAll(shared, me) {}
