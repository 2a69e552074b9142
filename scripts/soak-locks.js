// Terminates threads at random moments while they fight over a lock, and checks that nobody hangs, that nobody else is
// ever inside, and that every half-done change is reported. Build first. The seed fixes the choices, not the timing.
//
//   node scripts/soak-locks.js --kills 1000 --seed 1 [--json]
import { setImmediate, setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { checkInteger } from '../dist/lib/errors.js';
import { createRandom, freshSeed } from '../dist/lib/random.js';
import { createShared, TARGETS } from './soak-locks-targets.js';

const THREADS = 4;
const HANG_MS = 20_000;
const LONGEST_LIFE_MS = 8;

function readFlags() {
  try {
    const options = { kills: { type: 'string' }, seed: { type: 'string' }, json: { type: 'boolean' } };
    const { kills = 1000, seed = freshSeed(), json } = parseArgs({ options }).values;
    return { kills: checkInteger('--kills', Number(kills), 1), seed: checkInteger('--seed', Number(seed), 0), json };
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}

async function soak(name, kills, random) {
  const target = TARGETS[name];
  const handle = target.create().handle;
  const shared = createShared(THREADS);
  const problems = [];
  const start = (seat) => {
    const workerData = { name, handle, shared, seat, seed: random.int(2 ** 31) };
    const worker = new Worker(new URL('./soak-locks-worker.js', import.meta.url), { workerData });
    return worker.on('error', (error) => problems.push(error.message));
  };
  /** Each thread, old or new, must get through again. */
  const awaitProgress = async () => {
    const before = shared.rounds.slice();
    const deadline = performance.now() + HANG_MS;
    while (problems.length === 0 && before.some((count, seat) => Atomics.load(shared.rounds, seat) - count < 2)) {
      if (performance.now() > deadline) problems.push(`a thread made no progress for ${HANG_MS} ms`);
      await setTimeout(1);
    }
  };

  const workers = Array.from({ length: THREADS }, (_, seat) => start(seat));
  await awaitProgress();
  let killed = 0;
  while (killed < kills && problems.length === 0) {
    const killAt = performance.now() + random.next() * LONGEST_LIFE_MS;
    while (performance.now() < killAt) await setImmediate();
    // Sometimes two die together, so that one can die while it repairs after the other.
    const first = random.int(THREADS);
    const seats = random.next() < 0.3 && kills - killed > 1 ? [first, (first + 1) % THREADS] : [first];
    await Promise.all(seats.map((seat) => workers[seat].terminate()));
    for (const seat of seats) workers[seat] = start(seat);
    killed += seats.length;
    await awaitProgress();
  }
  await Promise.all(workers.map((worker) => worker.terminate()));
  if (problems.length === 0) await target.finish(handle, shared).catch((error) => problems.push(error.message));
  const rounds = shared.rounds.reduce((sum, count) => sum + count);
  return { name, kills: killed, rounds, repairs: shared.repairs[0], problems };
}

const { kills, seed, json } = readFlags();
const names = Object.keys(TARGETS);
const targets = [];
if (!json) console.log(`seed ${seed}`);
for (const [index, name] of names.entries()) {
  const share = Math.floor((kills + index) / names.length);
  const result = await soak(name, share, createRandom(seed, index));
  targets.push(result);
  const verdict = result.problems.join('; ') || 'ok';
  if (!json)
    console.log(`${name}: ${result.kills} kills, ${result.rounds} rounds, ${result.repairs} repairs: ${verdict}`);
}
if (json) console.log(JSON.stringify({ seed, targets }));
process.exitCode = targets.some(({ problems }) => problems.length > 0) ? 1 : 0;
