/*
A bounded buffer: wait for room, and wait for a barrel.
Exercise "bounded-buffer". Mark it with: chestlock grade bounded-buffer.mjs

Boats unload barrels onto a rack on the Long Quay, and carters take them away. The rack has room for `capacity`
barrels. A barrel is a small whole number above 0.

Write put() and take(), each of which several threads call at once. Channel is this very thing, so do without it.
- put() stores a barrel. It waits while the rack is full, and only then.
- take() removes the barrel that has been there longest, and returns it. It waits while the rack is empty.
- No barrel is lost, or taken twice.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(capacity) {
  return {};
}

export function put(shared, barrel) {}

export function take(shared) {
  return 0;
}
