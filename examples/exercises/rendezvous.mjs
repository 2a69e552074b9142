/*
Rendezvous: neither goes on until both have come.
Exercise "rendezvous". Mark it with: chestlock grade rendezvous.mjs

The door of the Vault has two keyholes, too far apart for one person. Marrow has one key and Quill the other. If
anybody pushes the door before both keys are turned, it jams for another eleven years.

Write marrow() and quill(), each of which runs once, on its own thread.
- Each calls its turnKey() and later its pushDoor(), exactly once.
- Neither starts to push until both keys have been turned.
- They can turn their keys at the same time, and can push at the same time.
*/
import { Condition, Mutex, Semaphore } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup() {
  return {};
}

export function marrow(shared, turnKey, pushDoor) {
  turnKey();
  pushDoor();
}

export function quill(shared, turnKey, pushDoor) {
  turnKey();
  pushDoor();
}
