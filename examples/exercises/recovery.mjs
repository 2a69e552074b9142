/*
Recovery: a thread can die at any step, and no coin may go with it.
Exercise "recovery". Mark it with: chestlock grade recovery.mjs

People move the Locksmith's fortune between the chests of the Vault, and now and then one of them vanishes. A thread
can die between any two operations, and no finally block runs. It can even die while it clears up after another.
`chests` is a shared Int32Array of what each chest holds.

Write move() and audit(), which several threads call at once.
- move() takes coins out of one chest and puts them in another. There are always enough.
- audit() calls count() exactly once, while nobody changes the chests.
- count() finds that every move which has returned was made, and that any other was made whole or not at all.
- A death leaves nobody else waiting for ever, and makes no other call throw.

After its holder's death a Mutex can be taken only with mutex.lock({ recover }) or mutex.withLock(work, { recover }),
which call recover() first, holding the lock.
*/
import { Mutex } from 'chestlock/sync';

// Runs once, and every thread gets what it returns as `shared`. Primitives and shared arrays, such as
// new Int32Array(new SharedArrayBuffer(4)), are really shared. Of anything else each thread has its own copy.
export function setup(chestCount) {
  return {};
}

export function move(shared, chests, from, to, coins) {
  chests[from] -= coins;
  chests[to] += coins;
}

export function audit(shared, chests, count) {
  count();
}
