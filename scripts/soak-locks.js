// Terminates threads at random moments while they use each primitive in every way: blocking and async, with timeouts and
// aborts, on both back ends. It checks that nobody hangs, that nobody else is ever inside, that every half-done change is
// reported, and that nothing is lost but what the dead held. Build first. The seed fixes the choices, not the timing.
//
//   node scripts/soak-locks.js --kills 1000 --seed 1 [--only REGEXP] [--json]
import { setImmediate, setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { checkInteger } from '../dist/lib/errors.js';
import { createRandom, freshSeed } from '../dist/lib/random.js';
import { check, THREADS, words } from './soak-locks/common.js';
import { TARGETS } from './soak-locks/targets.js';

const HANG_MS = 20_000;
const LONGEST_LIFE_MS = 8;
/** How long the others go on after a death before they are asked to pause. */
const AFTER_DEATH_MS = 3;
const EVERY_INDEX = Array.from({ length: THREADS }, (_, index) => index);

function readFlags() {
  try {
    const text = { type: 'string' };
    const options = { kills: text, seed: text, only: text, json: { type: 'boolean' } };
    const { kills = 1000, seed = freshSeed(), only = '', json } = parseArgs({ options }).values;
    const names = Object.keys(TARGETS).filter((name) => new RegExp(only).test(name));
    check(names.length > 0, `--only matches none of ${Object.keys(TARGETS).join(', ')}`);
    return {
      kills: checkInteger('--kills', Number(kills), 1),
      seed: checkInteger('--seed', Number(seed), 0),
      names,
      json,
    };
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}

async function soak(name, kills, random) {
  const target = TARGETS[name];
  // `pause` is the number of the pause that is asked for, or 0. `paused` has the last one that each thread has joined.
  const shared = {
    ...target.create(),
    rounds: words(THREADS),
    repairs: words(),
    pause: words(),
    paused: words(THREADS),
  };
  const supervisor = target.supervise(shared);
  const problems = [];
  let killed = 0;

  function start(threadIndex) {
    const workerData = { name, shared, threadIndex, seed: random.int(2 ** 31) };
    const worker = new Worker(new URL('./soak-locks/worker.js', import.meta.url), { workerData });
    return worker.on('error', (error) => problems.push(error.message));
  }

  async function awaitAll(indices, isDone, meanwhile) {
    const deadline = performance.now() + HANG_MS;
    while (problems.length === 0 && !indices.every(isDone)) {
      check(performance.now() < deadline, `a thread made no progress for ${HANG_MS} ms`);
      await meanwhile?.();
      await setTimeout(1);
    }
  }

  /** Each thread, old or new, must get through again. */
  function awaitProgress() {
    const before = shared.rounds.slice();
    return awaitAll(EVERY_INDEX, (index) => Atomics.load(shared.rounds, index) - before[index] >= 2);
  }

  /** The others pause meanwhile, for the audit, and since a thread starts several times faster beside idle ones. */
  async function replace(dead) {
    const isPaused = (index) => Atomics.load(shared.paused, index) === killed;
    Atomics.store(shared.pause, 0, killed);
    for (const index of dead) workers[index] = start(index);
    await awaitAll(dead, isPaused);
    if (supervisor.audit) await awaitAll(EVERY_INDEX, isPaused, supervisor.unblock);
    if (problems.length === 0) await supervisor.audit?.(dead);
    Atomics.store(shared.pause, 0, 0);
    Atomics.notify(shared.pause, 0);
  }

  async function killSome() {
    const killAt = performance.now() + random.next() * LONGEST_LIFE_MS;
    while (performance.now() < killAt) await setImmediate();
    // Sometimes two die together, so that one can die while it repairs after the other.
    const first = random.int(THREADS);
    const dead = random.next() < 0.3 && kills - killed > 1 ? [first, (first + 1) % THREADS] : [first];
    await Promise.all(dead.map((index) => workers[index].terminate()));
    killed += dead.length;
    supervisor.onDeath?.(dead);
    await setTimeout(AFTER_DEATH_MS);
    await replace(dead);
  }

  const noteProblem = (error) => problems.push(error.message);
  const workers = EVERY_INDEX.map(start);
  await awaitProgress().catch(noteProblem);
  while (killed < kills && problems.length === 0) await killSome().then(awaitProgress).catch(noteProblem);
  await Promise.all(workers.map((worker) => worker.terminate()));
  if (problems.length === 0) await supervisor.finish?.().catch(noteProblem);
  const rounds = shared.rounds.reduce((sum, count) => sum + count);
  return { name, kills: killed, rounds, repairs: shared.repairs[0], problems };
}

const { kills, seed, names, json } = readFlags();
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
