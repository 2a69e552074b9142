/*
Harbour dues: one person at a time in each chest.
Exercise "harbour-dues". Mark it with: chestlock grade harbour-dues.mjs

Dues are paid into a row of chests on the Long Quay, numbered from 0. Whoever pays counts what is in the chest and
writes a new total on its lid, so two people at one chest would lose a payment.

Write pay(), which several threads call at once.
- It calls putCoinsIn() exactly once.
- No two people are in putCoinsIn() for the same chest at once.
- People at different chests can pay at the same time.
*/
import { Mutex } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(chests) {
  return {};
}

export function pay(shared, chest, putCoinsIn) {
  putCoinsIn();
}
