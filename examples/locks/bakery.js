// Lamport's bakery (1974), for any number of threads, from loads and stores alone. Take a number above all that you see,
// and wait for everybody with a lower one. First come, first served, but each entry reads every thread's words.
import { defineLock } from 'chestlock/sync';

/** 1 while the thread is choosing its number. */
const choosingOf = (thread) => 2 * thread;
/** 0 while the thread is away. Numbers grow until all are away at once: 32 bits last for two billion entries in a row. */
const numberOf = (thread) => 2 * thread + 1;

export default defineLock({
  name: 'bakery',
  words: (threads) => 2 * threads,
  lock(words, at, { thread, threads }) {
    Atomics.store(words, at + choosingOf(thread), 1);
    let mine = 1;
    for (let other = 0; other < threads; other++) mine = Math.max(mine, Atomics.load(words, at + numberOf(other)) + 1);
    Atomics.store(words, at + numberOf(thread), mine);
    Atomics.store(words, at + choosingOf(thread), 0);

    // Two threads can choose the same number. Then the lower thread goes first.
    const isAhead = (other, theirs) => theirs !== 0 && (theirs < mine || (theirs === mine && other < thread));
    for (let other = 0; other < threads; other++) {
      if (other === thread) continue;
      while (Atomics.load(words, at + choosingOf(other)) === 1);
      while (isAhead(other, Atomics.load(words, at + numberOf(other))));
    }
  },
  unlock(words, at, { thread }) {
    Atomics.store(words, at + numberOf(thread), 0);
  },
});
