// Known bugs of Mutex and Condition. `planted.js` says how they are used.
export default [
  {
    bug: 'a mutex drops its notify',
    was: /(?<=if \(state & \w+\) )Atomics\.notify\(words, at \+ \w+, 1\);/,
    becomes: ';',
    data: 'Mutex adaptive',
    kind: 'deadlock',
  },
  {
    bug: 'a woken thread forgets other sleepers',
    was: 'this.duty = SLEEPERS;',
    becomes: '',
    data: 'Mutex adaptive',
    kind: 'deadlock',
  },
  {
    bug: 'a waiter that gives up keeps its wake-up',
    was: 'wait.isOver && this.duty === 0',
    becomes: 'wait.isOver',
    data: 'Mutex adaptive, timeout',
    kind: 'deadlock',
  },
  {
    bug: 'a waiter takes a free lock with a store',
    was: '!this.replaceState(taken)',
    becomes: 'Atomics.store(mutex.words, mutex.at, taken) !== taken',
    data: 'Mutex adaptive',
    kind: 'race',
  },
  {
    bug: 'the fair queue does not wake its first',
    was: 'ring(this.#threads.words, first + RECORD.bell);',
    becomes: ';',
    data: 'Mutex fair',
    kind: 'deadlock',
  },
  {
    bug: 'waiters never look for a dead owner',
    was: 'environment.hasEnded(owner, this.mutex.threads, this.wait.isRecheck)',
    becomes: 'false',
    data: 'Mutex adaptive',
    maxKills: 1,
  },
  {
    bug: 'a condition unlocks before it reads its counter',
    was: 'return seen;',
    becomes: 'return this.load(counter);',
    data: 'Condition',
    kind: 'deadlock',
  },
];
