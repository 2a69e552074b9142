// One thread of soak-locks.js. It works until it is terminated, and throws if an invariant breaks.
import { workerData } from 'node:worker_threads';
import { createRandom } from '../dist/lib/random.js';
import { TARGETS } from './soak-locks-targets.js';

const { name, handle, shared, seat, seed } = workerData;
const playRound = TARGETS[name].join(handle, shared, createRandom(seed), seat);
for (;;) {
  try {
    if (await playRound()) Atomics.add(shared.rounds, seat, 1);
  } catch (error) {
    if (error.code !== 'ERR_LOCK_TIMEOUT' && error.code !== 'ERR_OWNER_DIED') throw error;
  }
}
