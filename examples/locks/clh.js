// The queue lock of Craig (1993), and of Magnusson, Landin and Hagersten (1994). Each waiter spins on the node of the
// thread before it, so a release disturbs only the next in line. First come, first served.
import { defineLock } from 'chestlock/sync';

/** The words of a cache line. The tail has the first line, and each node has one of its own. */
const LINE = 16;
const TAIL = 0;
/** A node's one word is `IDLE` or `BUSY`. There is a node for each thread, and a spare at which the queue starts. */
const nodeAt = (index) => (1 + index) * LINE;
const IDLE = 0;
const BUSY = 1;
/** After the nodes, each thread has a line that only it uses: the node that it has now, and the one that it waited on. */
const notesAt = (thread, threads) => nodeAt(threads + 1 + thread);
const MINE = 0;
const BEFORE = 1;

export default defineLock({
  name: 'clh',
  words: (threads) => notesAt(threads, threads),
  init(words, at, { threads }) {
    words[at + TAIL] = nodeAt(threads);
    for (let thread = 0; thread < threads; thread++) words[at + notesAt(thread, threads) + MINE] = nodeAt(thread);
  },
  lock(words, at, { thread, threads }) {
    const notes = at + notesAt(thread, threads);
    const mine = words[notes + MINE];
    Atomics.store(words, at + mine, BUSY);
    const before = Atomics.exchange(words, at + TAIL, mine);
    words[notes + BEFORE] = before;
    while (Atomics.load(words, at + before) === BUSY);
  },
  unlock(words, at, { thread, threads }) {
    const notes = at + notesAt(thread, threads);
    Atomics.store(words, at + words[notes + MINE], IDLE);
    // The next in line may not have seen that yet, so leave it the node, and take the one that nobody watches now.
    words[notes + MINE] = words[notes + BEFORE];
  },
});
