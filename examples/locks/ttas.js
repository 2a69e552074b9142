// Test-and-test-and-set with exponential back-off (Anderson, 1990). Waiters only read, each from its own cache, until the
// lock looks free. One that then loses the race stays away for a random time, whose limit doubles with each loss.
import { defineLock } from 'chestlock/sync';

const FREE = 0;
const HELD = 1;
/** In turns of an empty loop, each about a nanosecond. The shortest sleep would take a thousand times as long. */
const FIRST_LIMIT = 64;
const LAST_LIMIT = 16_384;

function backOff(limit) {
  for (let left = Math.floor(Math.random() * limit); left > 0; left--);
}

export default defineLock({
  name: 'ttas',
  tryLock: (words, at) => Atomics.load(words, at) === FREE && Atomics.exchange(words, at, HELD) === FREE,
  lock(words, at) {
    for (let limit = FIRST_LIMIT; ; limit = Math.min(2 * limit, LAST_LIMIT)) {
      while (Atomics.load(words, at) === HELD);
      if (Atomics.exchange(words, at, HELD) === FREE) return;
      backOff(limit);
    }
  },
  unlock(words, at) {
    Atomics.store(words, at, FREE);
  },
});
