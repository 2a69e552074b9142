// The textbook sleeping lock. Try it with `chestlock play --lock examples/locks/three-state.js`.
import { defineLock } from 'chestlock/sync';

const FREE = 0;
const HELD = 1;
const HELD_WITH_SLEEPERS = 2;

export default defineLock({
  name: 'three-state',
  tryLock: (words, at) => Atomics.compareExchange(words, at, FREE, HELD) === FREE,
  lock(words, at) {
    if (Atomics.compareExchange(words, at, FREE, HELD) === FREE) return;
    // A thread that has waited cannot know whether others still sleep, so it must assume that they do.
    while (Atomics.exchange(words, at, HELD_WITH_SLEEPERS) !== FREE) Atomics.wait(words, at, HELD_WITH_SLEEPERS);
  },
  unlock(words, at) {
    if (Atomics.exchange(words, at, FREE) === HELD_WITH_SLEEPERS) Atomics.notify(words, at, 1);
  },
});
