// The process of one JavaScript lock. It keeps that lock's threads warm, and tells them when to stop.

import { setTimeout as delay } from 'node:timers/promises';
import { packageFile } from '../../lib/package-files.js';
import { answerParent } from '../harness/child.js';
import { newGate, opening, startCpuClock } from '../harness/gate.js';
import { WorkerGroup } from '../harness/worker-group.js';
import { type Order, type Setup, Word } from './board.js';
import type { Job, Tally, ThreadTally } from './job.js';
import { createLock, prepareLock, type SharedLock, type Subject } from './subjects.js';

export interface LockQuestion {
  /** The same every time. */
  readonly subject: Subject;
  readonly job: Job;
}

/** Threads that have been told to stop never will, if none of them gets the lock for this long. */
const PATIENCE_MS = 10_000;

const board = new Int32Array(new SharedArrayBuffer(Word.size * Int32Array.BYTES_PER_ELEMENT));
let workers: WorkerGroup<Order, ThreadTally> | undefined;
let lock: SharedLock | undefined;
let threadsBefore: number | undefined;

async function stopInTime({ job, gate }: Order, finished: AbortSignal): Promise<never> {
  await opening(gate, job.threads);
  await delay(job.durationMs);
  Atomics.store(board, Word.stop, 1);
  // A queue of spinning threads, many more than there are cores, is slow to drain but not stuck.
  for (let counted: number | undefined; counted !== Atomics.load(board, Word.counter); ) {
    counted = Atomics.load(board, Word.counter);
    await delay(PATIENCE_MS, undefined, { signal: finished });
  }
  throw new Error(`a thread still waits for the lock, which nobody has taken for ${PATIENCE_MS / 1000} s`);
}

answerParent(async ({ subject, job }: LockQuestion): Promise<Tally> => {
  lock ??= await createLock(subject);
  await prepareLock(lock, job.threads, threadsBefore);
  threadsBefore = job.threads;
  workers ??= new WorkerGroup(packageFile('dist/bench/locks/thread.js'), { board, lock } satisfies Setup);
  await workers.grow(job.threads);
  board.fill(0);
  const order = { job, gate: newGate() };
  const finished = new AbortController();
  const cpuMs = startCpuClock();
  try {
    const threads = await Promise.race([stopInTime(order, finished.signal), workers.ask(job.threads, order)]);
    return { cpuMs: cpuMs(), counter: Atomics.load(board, Word.counter), threads };
  } finally {
    finished.abort();
  }
});
