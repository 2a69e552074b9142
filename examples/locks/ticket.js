// The ticket lock: take a number, and spin until it is served. First come, first served, so everybody waits if the next
// in line has lost its core. All waiters read one word, and each release makes them all fetch it again.
import { defineLock } from 'chestlock/sync';

// Both counters wrap around, which does no harm: they are only compared for equality.
const NEXT = 0;
const SERVING = 1;

export default defineLock({
  name: 'ticket',
  words: 2,
  tryLock(words, at) {
    const ticket = Atomics.load(words, at + SERVING);
    return Atomics.compareExchange(words, at + NEXT, ticket, ticket + 1) === ticket;
  },
  lock(words, at) {
    const ticket = Atomics.add(words, at + NEXT, 1);
    while (Atomics.load(words, at + SERVING) !== ticket);
  },
  unlock(words, at) {
    Atomics.add(words, at + SERVING, 1);
  },
});
