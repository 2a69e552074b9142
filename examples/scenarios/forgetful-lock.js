// A futex lock whose woken thread forgets that others may still sleep. Run: chestlock explore --lock forgetful-lock.js
import { defineLock } from 'chestlock/sync';

const FREE = 0;
const HELD = 1;
const CONTENDED = 2;

export default defineLock({
  name: 'forgetful',
  lock(words, at) {
    // The bug: a thread that has slept must take the lock as CONTENDED, not as HELD.
    while (Atomics.compareExchange(words, at, FREE, HELD) !== FREE) {
      Atomics.compareExchange(words, at, HELD, CONTENDED);
      Atomics.wait(words, at, CONTENDED);
    }
  },
  unlock(words, at) {
    if (Atomics.exchange(words, at, FREE) === CONTENDED) Atomics.notify(words, at, 1);
  },
});
