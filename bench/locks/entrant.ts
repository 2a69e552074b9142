// Enters a lock in a case: turns nanoseconds of work into steps of its language, and warms its threads up.
import type { Context, Entrant, Work } from '../harness/case.js';
import { type Job, runChecked } from './job.js';
import { type Kind, UNLOCKED } from './kinds.js';

export interface Workload extends Work, Pick<Job, 'threads' | 'politePauseMs'> {
  /** How many times the usual duration a sample lasts. */
  readonly stretch?: number;
  readonly timesWaits?: boolean;
}

/** Many short runs, so that one of them is likely to be left undisturbed. */
const CALIBRATION = { threads: 1, insideSteps: 0, outsideSteps: 2000, durationMs: 2 };
const CALIBRATION_RUNS = 30;

async function measureStepNs(kind: Kind, context: Context): Promise<number> {
  const loop = await kind.open(context);
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < CALIBRATION_RUNS; run++) {
    const { ms, count } = await runChecked(loop, CALIBRATION);
    best = Math.min(best, (1e6 * ms) / (count * CALIBRATION.outsideSteps));
  }
  return best;
}

async function stepsFor(ns: number, { language }: Kind, context: Context): Promise<number> {
  if (ns === 0) return 0;
  const stepNs = context.suiteScope.once(`step in ${language}`, () => measureStepNs(UNLOCKED[language], context));
  return Math.round(ns / (await stepNs));
}

export function enter(kind: Kind, { threads, insideNs, outsideNs, stretch = 1, ...workload }: Workload): Entrant {
  return {
    name: kind.name,
    async start(context) {
      const loop = await kind.open(context);
      const job: Job = {
        threads,
        insideSteps: await stepsFor(insideNs, kind, context),
        outsideSteps: await stepsFor(outsideNs, kind, context),
        durationMs: context.durationMs * stretch,
        politePauseMs: workload.politePauseMs,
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
