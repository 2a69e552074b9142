import { openCProgram } from '../harness/c-program.js';
import type { Context } from '../harness/case.js';
import type { Loop, Tally } from './job.js';

/** The C loop, on a `pthread_mutex` or else with no lock. Each run is a process. */
export async function pthreadLoop(context: Context, locks: boolean): Promise<Loop> {
  const program = await openCProgram<Tally>('pthread-mutex', [0, 1, 0, 0, 0, 0, 0], context);
  return ({ threads, insideSteps, outsideSteps, durationMs, timesWaits = false, politePauseMs = 0 }) =>
    program([locks, threads, insideSteps, outsideSteps, durationMs, timesWaits, politePauseMs].map(Number));
}
