/*
Readers and writers: many may look, but a writer must be alone.
Exercise "reading-room". Mark it with: chestlock grade reading-room.mjs

The tide chart hangs in the harbour's reading room. Any number of people can look at it together. Whoever redraws it
needs the room to themselves, or somebody would sail by half of the old chart and half of the new.

Write read() and write(), which several threads call at once. RwLock is this very thing, so do without it.
- Each calls the function that it is given exactly once.
- While somebody redraws the chart, nobody else looks at it or redraws it.
- Readers can look at the same time.

A Mutex must be unlocked by the thread that locked it. Any thread can release a Semaphore.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup() {
  return {};
}

export function read(shared, lookAtChart) {
  lookAtChart();
}

export function write(shared, redrawChart) {
  redrawChart();
}
