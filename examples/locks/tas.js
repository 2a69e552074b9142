// Test-and-set, the simplest spin lock. Every try is a write, so waiters pull the cache line away from one another and
// from the holder. Whoever tries first after a release wins: it is not fair.
import { defineLock } from 'chestlock/sync';

const FREE = 0;
const HELD = 1;

export default defineLock({
  name: 'tas',
  tryLock: (words, at) => Atomics.exchange(words, at, HELD) === FREE,
  lock(words, at) {
    while (Atomics.exchange(words, at, HELD) === HELD);
  },
  unlock(words, at) {
    Atomics.store(words, at, FREE);
  },
});
