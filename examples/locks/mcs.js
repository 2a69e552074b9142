// The queue lock of Mellor-Crummey and Scott (1991). Waiters link their nodes into a list. Each spins on its own node,
// until the thread before it hands the lock over. First come, first served.
import { defineLock } from 'chestlock/sync';

/** The words of a cache line. The tail has the first line, and each thread's node has one of its own. */
const LINE = 16;
const TAIL = 0;
const nodeOf = (thread) => (1 + thread) * LINE;
const NOBODY = 0;
// The words of a node.
const NEXT = 0;
const MUST_WAIT = 1;

export default defineLock({
  name: 'mcs',
  words: (threads) => nodeOf(threads),
  tryLock(words, at, { thread }) {
    const mine = nodeOf(thread);
    Atomics.store(words, at + mine + NEXT, NOBODY);
    return Atomics.compareExchange(words, at + TAIL, NOBODY, mine) === NOBODY;
  },
  lock(words, at, { thread }) {
    const mine = nodeOf(thread);
    Atomics.store(words, at + mine + NEXT, NOBODY);
    const before = Atomics.exchange(words, at + TAIL, mine);
    if (before === NOBODY) return;
    Atomics.store(words, at + mine + MUST_WAIT, 1);
    Atomics.store(words, at + before + NEXT, mine);
    while (Atomics.load(words, at + mine + MUST_WAIT) === 1);
  },
  unlock(words, at, { thread }) {
    const mine = nodeOf(thread);
    let next = Atomics.load(words, at + mine + NEXT);
    if (next === NOBODY && Atomics.compareExchange(words, at + TAIL, mine, NOBODY) === mine) return;
    // Somebody has joined the queue, but may not have linked its node yet.
    while (next === NOBODY) next = Atomics.load(words, at + mine + NEXT);
    Atomics.store(words, at + next + MUST_WAIT, 0);
  },
});
