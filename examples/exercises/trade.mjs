/*
A two-party trade: two purses change together, and nobody waits for ever.
Exercise "trade". Mark it with: chestlock grade trade.mjs

In the Herring Market people buy from each other all day, and several threads keep the books. People are numbered
from 0. canAfford() looks in the buyer's purse, and settle() takes the price out of it and puts it in the seller's.

Write trade(), which several threads call at once. The buyer is never the seller.
- If the buyer can afford it, it calls settle() exactly once. Otherwise it just returns.
- Nobody pays with money that they no longer have.
- Nobody's purse is in two calls of settle() at once.
- Trades that have no person in common can be settled at the same time.
- However the threads are timed, every call returns in the end.
*/
import { Mutex } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(people) {
  return {};
}

export function trade(shared, buyer, seller, canAfford, settle) {
  if (canAfford()) settle();
}
