// The process of one JavaScript lock. It keeps that lock's threads warm, and tells them when to stop.
import { setTimeout as delay } from 'node:timers/promises';
import { answerParent } from '../harness/child.js';
import { Crew } from '../harness/crew.js';
import { newGate, opening, startCpuClock } from '../harness/gate.js';
import { type Order, type Setup, Word } from './board.js';
import type { Job, Tally, ThreadTally } from './job.js';
import { createLock, type Subject } from './subjects.js';

export interface HostQuestion {
  /** The same every time. */
  readonly subject: Subject;
  readonly job: Job;
}

/** Threads that haven't stopped this long after being told to never will. */
const PATIENCE_MS = 10_000;

const board = new Int32Array(new SharedArrayBuffer(Word.size * Int32Array.BYTES_PER_ELEMENT));
let crew: Crew<Order, ThreadTally> | undefined;

async function stopInTime({ job, gate }: Order, finished: AbortSignal): Promise<never> {
  await opening(gate, job.threads);
  await delay(job.durationMs);
  Atomics.store(board, Word.stop, 1);
  await delay(PATIENCE_MS, undefined, { signal: finished });
  throw new Error(`a thread still waits for the lock ${PATIENCE_MS / 1000} s after the run's end`);
}

answerParent(async ({ subject, job }: HostQuestion): Promise<Tally> => {
  crew ??= new Crew(new URL('./thread.js', import.meta.url), {
    board,
    lock: await createLock(subject),
  } satisfies Setup);
  await crew.grow(job.threads);
  board.fill(0);
  const order = { job, gate: newGate() };
  const finished = new AbortController();
  const cpuMs = startCpuClock();
  try {
    const threads = await Promise.race([stopInTime(order, finished.signal), crew.ask(job.threads, order)]);
    return { cpuMs: cpuMs(), counter: Atomics.load(board, Word.counter), threads };
  } finally {
    finished.abort();
  }
});
