// Peterson's lock for two threads (1981), from loads and stores alone. They must be atomic ones: a processor may let a
// plain load overtake the stores before it, and then both threads enter.
import { defineLock } from 'chestlock/sync';

/** One word for each thread: 1 while it wants or holds the lock. */
const WANTS = 0;
/** The thread that came last, which waits if both want the lock. */
const LAST = 2;

export default defineLock({
  name: 'peterson',
  words: 3,
  maxThreads: 2,
  lock(words, at, { thread }) {
    const other = 1 - thread;
    Atomics.store(words, at + WANTS + thread, 1);
    Atomics.store(words, at + LAST, thread);
    while (Atomics.load(words, at + WANTS + other) === 1 && Atomics.load(words, at + LAST) === thread);
  },
  unlock(words, at, { thread }) {
    Atomics.store(words, at + WANTS + thread, 0);
  },
});
