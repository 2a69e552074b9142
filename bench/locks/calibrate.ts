// Turns nanoseconds of work into steps of the loop, for each language.
import { type Context, Unavailable } from '../harness/case.js';
import { runChecked } from './job.js';
import { type Kind, UNLOCKED } from './kinds.js';

/** As long as the workloads' own loops: Node 24 runs a much longer one a sixth more slowly. */
const TRIAL = { threads: 1, insideSteps: 0, outsideSteps: 300, durationMs: 1 };
/** Many short trials, so that one of them is likely to be left undisturbed. */
const TRIALS = 60;

/** The best time of a step. The languages take turns, so that a busy spell can't make the work lighter for one. */
async function measureStepsNs(context: Context): Promise<Record<Kind['language'], number>> {
  const best = { C: Number.POSITIVE_INFINITY, JavaScript: Number.POSITIVE_INFINITY };
  for (let trial = 0; trial < TRIALS; trial++) {
    for (const { language, open } of Object.values(UNLOCKED)) {
      try {
        const { ms, count } = await runChecked(await open(context), TRIAL);
        best[language] = Math.min(best[language], (1e6 * ms) / (count * TRIAL.outsideSteps));
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
      }
    }
  }
  return best;
}

export async function stepsFor(ns: number, { language }: Kind, context: Context): Promise<number> {
  if (ns === 0) return 0;
  const stepsNs = await context.suiteScope.once('calibration', () => measureStepsNs(context));
  return Math.round(ns / stepsNs[language]);
}
