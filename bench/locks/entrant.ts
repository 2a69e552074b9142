// Enters a lock in a case, and warms its threads up.
import { barredBy, type Entrant, type Work } from '../harness/case.js';
import { stepsFor } from './calibrate.js';
import { type Job, runChecked } from './job.js';
import type { Kind } from './kinds.js';

export interface Workload extends Work, Pick<Job, 'threads' | 'politePauseMs'> {
  /** How many times the usual duration a sample lasts. */
  readonly stretch?: number;
  readonly timesWaits?: boolean;
}

export function enter(kind: Kind, { threads, insideNs, outsideNs, stretch = 1, ...workload }: Workload): Entrant {
  return {
    name: kind.name,
    barred: barredBy(kind, threads),
    async start(context) {
      const loop = await kind.open(context);
      const job: Job = {
        threads,
        insideSteps: await stepsFor(insideNs, kind, context),
        outsideSteps: await stepsFor(outsideNs, kind, context),
        durationMs: context.durationMs * stretch,
        politePauseMs: workload.politePauseMs,
        mayFail: kind.mayFail,
      };
      const timed = { ...job, timesWaits: workload.timesWaits };
      // New threads spend their first runs in the interpreter, in both forms of the loop.
      await context.suiteScope.once(`${threads} warm threads of ${kind.name}`, async () => {
        for (const first of kind.language === 'C' ? [] : [timed, job]) await runChecked(loop, first);
      });
      await runChecked(loop, job);
      return {
        sample: () => runChecked(loop, job),
        ...(workload.timesWaits && { timeWaits: async () => (await runChecked(loop, timed)).waits ?? [] }),
      };
    },
  };
}
