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
  /** A wrong counter marks the sample, and doesn't throw. */
  readonly mayFail?: boolean;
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

/** Runs a job, and checks that the lock excluded. */
export async function runChecked(loop: Loop, job: Job): Promise<Sample> {
  const { counter, cpuMs, threads } = await loop(job);
  const counts = threads.map(({ count }) => count);
  const count = sum(counts);
  const fault =
    counter >>> 0 !== count >>> 0 &&
    `the lock let two threads in at once: after ${count} passes the counter is ${counter >>> 0}`;
  if (fault && !job.mayFail) throw new Error(fault);
  return {
    count,
    ms: elapsedMs(threads),
    cpuMs,
    ...(fault && { fault }),
    ...(job.threads > 1 && !job.politePauseMs && { fairness: fairnessOf(counts) }),
    ...((job.timesWaits || job.politePauseMs) && { waits: mergeWaits(threads.map(({ waits }) => waits)) }),
  };
}
