/*
Only once: whoever asks first does the work, and the others wait for it.
Exercise "once". Mark it with: chestlock grade once.mjs

The doors of the lighthouse are numbered from 0, and their keys are lost. cutKey() cuts a new one and returns its
number, a whole number above 0. It also changes the lock to fit, so a second key would make the first useless.

Write keyFor(), which several threads call at once, and more than once.
- For each door that is asked about, cutKey() is called exactly once, by any of those who ask.
- Every call returns the number of that door's key, and so waits if it is still being cut.
- The keys of different doors can be cut at the same time.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(doors) {
  return {};
}

export function keyFor(shared, door, cutKey) {
  return cutKey();
}
