// One thread of the soak. It works until it is terminated, and throws if an invariant breaks.
import { workerData } from 'node:worker_threads';
import { createRandom } from '../../dist/lib/random.js';
import { replaceEnvironment } from '../../dist/lib/sync/internal.js';
import { ABORTED } from './common.js';
import { TARGETS } from './targets.js';

const EXPECTED_CODES = ['ERR_LOCK_TIMEOUT', 'ERR_OWNER_DIED', ABORTED.code];

const { name, shared, threadIndex, seed } = workerData;
const random = createRandom(seed);
// Some threads use plain Atomics, as those of another home do.
if (random.next() < 0.25) replaceEnvironment({ fastPath: false });
const playRound = TARGETS[name].join(shared, random, threadIndex);
for (;;) {
  const pause = Atomics.load(shared.pause, 0);
  if (pause !== 0) {
    Atomics.store(shared.paused, threadIndex, pause);
    Atomics.wait(shared.pause, 0, pause);
    continue;
  }
  try {
    if (await playRound()) Atomics.add(shared.rounds, threadIndex, 1);
  } catch (error) {
    if (!EXPECTED_CODES.includes(error.code)) throw error;
  }
}
