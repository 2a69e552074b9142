import { defineChecks, occupy, PEOPLE, words } from './checks.js';

interface Answer {
  lock(words: Int32Array): void;
  unlock(words: Int32Array): void;
}

/** Enough for a ticket lock, and too few for a `Mutex`. */
const WORDS = 2;

/** A trial's size is how often each person rides. A woken thread can forget another sleeper only if there are three. */
export const casLock = defineChecks<Answer, number[]>()({
  exports: ['lock', 'unlock'],
  trials: [
    { title: 'three people ride once', size: [1, 1, 1], maxPreemptions: 2 },
    { title: 'two people ride twice', size: [2, 2], maxPreemptions: 3 },
    { title: 'a busy shift', size: [3, 2, 2] },
  ],
  world: () => ({ words: words(WORDS), inCage: words(1) }),
  threads: PEOPLE,
  play({ answer, world, size, fail }, me) {
    for (let ride = 0; ride < (size[me] ?? 0); ride++) {
      answer.lock(world.words);
      occupy(world.inCage, 1, () => fail('lock() returned while somebody else was in the cage'));
      answer.unlock(world.words);
    }
  },
});
