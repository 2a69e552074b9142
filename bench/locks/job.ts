// One run of the lock loop, in terms that C and JavaScript share.
import type { Sample } from '../harness/case.js';
import { elapsedMs, type Span } from '../harness/gate.js';
import { fairnessOf, sum } from '../harness/statistics.js';
import { mergeWaits, type Waits } from '../harness/waits.js';

export interface Job {
  readonly threads: number;
  readonly insideSteps: number;
  readonly outsideSteps: number;
  readonly durationMs: number;
  readonly timesWaits?: boolean;
  /** Makes the first thread polite: it sleeps this long before each attempt, leaves at once, and times its waits. */
  readonly politePauseMs?: number;
}

export interface ThreadTally extends Span {
  readonly count: number;
  readonly waits: Waits;
}

export interface Tally {
  /** Each pass reads it on entering and writes one more on leaving, so two threads inside at once lose a count. */
  readonly counter: number;
  readonly cpuMs: number;
  readonly threads: readonly ThreadTally[];
}

/** Runs jobs on one lock. */
export type Loop = (job: Job) => Promise<Tally>;

/** Runs a job, and throws unless the lock excluded. */
export async function runChecked(loop: Loop, job: Job): Promise<Sample> {
  const { counter, cpuMs, threads } = await loop(job);
  const counts = threads.map(({ count }) => count);
  const count = sum(counts);
  if (counter >>> 0 !== count >>> 0) {
    throw new Error(`the lock let two threads in at once: after ${count} passes the counter is ${counter >>> 0}`);
  }
  return {
    count,
    ms: elapsedMs(threads),
    cpuMs,
    ...(job.threads > 1 && !job.politePauseMs && { fairness: fairnessOf(counts) }),
    ...((job.timesWaits || job.politePauseMs) && { waits: mergeWaits(threads.map(({ waits }) => waits)) }),
  };
}
