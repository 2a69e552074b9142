// A thread of the lock loop. It only ever sees one lock, so every call below has one target. pthread-mutex.c mirrors it.
import { workerData } from 'node:worker_threads';
import { timeFromGate } from '../harness/gate.js';
import { BUCKETS, bucketOf } from '../harness/waits.js';
import { answerQuestions, type GroupWorkerData } from '../harness/worker-group.js';
import { type Order, type Setup, Word } from './board.js';
import type { Job, ThreadTally } from './job.js';
import { type BlockingLock, type CallbackLock, openLock } from './subjects.js';

/** A loop that returns now and then is compiled as a whole, as a program's hot function is, and not in mid-run. */
const BATCH = 1000;

const { setup, threadIndex } = workerData as GroupWorkerData<Setup>;
const { board } = setup;
const opened = await openLock(setup.lock);
const lock = opened as BlockingLock;
const waits = new Float64Array(BUCKETS);
/** The work's result, kept so that the compiler can't drop the work. */
const kept = Int32Array.of(1);

/** Each step needs the one before. */
function work(from: number, steps: number): number {
  let noise = from;
  for (let step = 0; step < steps; step++) noise = Math.imul(noise, 0x2c1b3c6d) ^ step;
  return noise;
}

function countAround(noise: number, steps: number): number {
  const seen = board[Word.counter] as number;
  const after = work(noise, steps);
  board[Word.counter] = seen + 1;
  return after;
}

function plainBatch({ insideSteps, outsideSteps }: Job): number {
  let noise = kept[0] as number;
  let count = 0;
  do {
    lock.lock();
    noise = countAround(noise, insideSteps);
    lock.unlock();
    noise = work(noise, outsideSteps);
  } while (++count < BATCH && board[Word.stop] === 0);
  kept[0] = noise;
  return count;
}

function timedPass(insideSteps: number, outsideSteps: number): number {
  const askedMs = performance.now();
  lock.lock();
  const waitedMs = performance.now() - askedMs;
  const noise = countAround(kept[0] as number, insideSteps);
  lock.unlock();
  (waits[bucketOf(waitedMs * 1e6)] as number)++;
  kept[0] = work(noise, outsideSteps);
  return 1;
}

function runBlocking(job: Job): number {
  const pauseMs = threadIndex === 0 ? job.politePauseMs : undefined;
  let count = 0;
  do {
    if (pauseMs) Atomics.wait(board, Word.pillow, 0, pauseMs);
    count += pauseMs || job.timesWaits ? timedPass(pauseMs ? 0 : job.insideSteps, job.outsideSteps) : plainBatch(job);
  } while (board[Word.stop] === 0);
  return count;
}

async function runByCallback(manager: CallbackLock, { insideSteps, outsideSteps, timesWaits }: Job): Promise<number> {
  let count = 0;
  do {
    const askedMs = timesWaits ? performance.now() : 0;
    await manager.request('bench', () => {
      if (timesWaits) (waits[bucketOf((performance.now() - askedMs) * 1e6)] as number)++;
      kept[0] = countAround(kept[0] as number, insideSteps);
    });
    kept[0] = work(kept[0] as number, outsideSteps);
    count++;
  } while (board[Word.stop] === 0);
  return count;
}

answerQuestions(async ({ job, gate }: Order): Promise<ThreadTally> => {
  waits.fill(0);
  lock.join?.({ thread: threadIndex, threads: job.threads });
  const timed = await timeFromGate(gate, job.threads, async () => ({
    count: await ('request' in opened ? runByCallback(opened, job) : runBlocking(job)),
  }));
  return { ...timed, waits: [...waits] };
});
