import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'chestlock/sync';
import { afterAll, expect, test } from 'vitest';
import { SeededSchedule } from '../../dist/lib/runtime/internal.js';

const startWorker = () => new Worker(new URL('./player.js', import.meta.url));
const cells = (count) => new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
const pool = [1, 2, 3, 4].map(startWorker);
afterAll(() => Promise.all(pool.map((worker) => worker.terminate())));

async function heard(worker, isWanted) {
  for await (const [message] of on(worker, 'message')) if (isWanted(message)) return message;
}

/** Gives each thread its job. A thread without one never joins. */
function start(names, seed, workers = pool) {
  const schedule = SeededSchedule.create({ threads: names.length, seed });
  const shared = { words: cells(1), log: cells(1000), lock: new Mutex({ backend: 'atomics' }).handle };
  const running = names.map((_, thread) => heard(workers[thread], () => true));
  const ends = names.map((name, thread) => {
    if (name === undefined) return undefined;
    workers[thread].postMessage({ ...shared, name, thread, handle: schedule.handle });
    return heard(workers[thread], (message) => message !== 'running');
  });
  return { schedule, running, ends, ...shared };
}

async function play(name, seed) {
  const { ends, words, log } = start([name, name, name, name], seed);
  for (const end of await Promise.all(ends)) expect(end.isRestored).toBe(true);
  return { total: words[0], order: log.subarray(1, 1 + log[0]).join('') };
}

test('a race repeats from its seed on reused threads, and differs with another', async () => {
  const first = await play('race', 1);
  expect(first.total).toBeLessThan(200);
  for (let run = 0; run < 10; run++) expect(await play('race', 1)).toEqual(first);
  expect((await play('race', 2)).order).not.toBe(first.order);
});

test('a real Mutex excludes, and is taken in the order that the seed decides', async () => {
  const first = await play('lock', 1);
  expect(first.total).toBe(200);
  expect((await play('lock', 2)).order).not.toBe(first.order);
  for (let run = 0; run < 10; run++) expect(await play('lock', 1)).toEqual(first);
});

test('a timeout takes no real time', async () => {
  for (const end of await Promise.all(start(['sleep', 'sleep'], 1).ends))
    expect(end.result).toEqual(['timed-out', true]);
});

test('a changed word ends no wait, so a sleeper that nobody notifies times out', async () => {
  const [sleeper] = await Promise.all(start(['sleep', 'raiseLate'], 1).ends);
  expect(sleeper.result).toEqual(['timed-out', true]);
});

test("after a death, sleepers see the supervisor's change", async () => {
  const { schedule, running, ends, words } = start(['awaitFlag', 'awaitFlag', undefined], 1);
  schedule.remove(2);
  await Promise.all(running.slice(0, 2));
  Atomics.store(words, 0, 1);
  expect((await Promise.all(ends)).filter(Boolean)).toHaveLength(2);
});

test('the others go on once a thread that died with the turn is removed', async () => {
  const victim = startWorker();
  const { schedule, running, ends, log } = start(['hog', 'race', 'race'], 1, [victim, ...pool]);
  await running[0];
  await victim.terminate();
  schedule.remove(0);
  await Promise.all(ends.slice(1));
  expect(log[0]).toBe(100);
});

test.each([1, 2, 3])('the others go on without a thread that never joins (seed %i)', async (seed) => {
  const { schedule, ends, log } = start(['race', undefined, 'race'], seed);
  schedule.remove(1);
  await Promise.all(ends);
  expect(log[0]).toBe(100);
});

test('a stop frees threads that wait for a thread that never comes', async () => {
  const { schedule, ends, words } = start(['spin', undefined, 'awaitFlag'], 1);
  schedule.stop();
  Atomics.store(words, 0, 1);
  Atomics.notify(words, 0);
  expect((await Promise.all(ends)).filter(Boolean)).toHaveLength(2);
});
