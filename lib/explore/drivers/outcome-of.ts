import { plainLine } from '../../text/index.js';
import { Run, Verdict } from '../execution/execution.js';
import type { Settings } from '../options.js';
import type { Failure, Outcome } from '../outcome.js';
import type { Evidence } from '../report/evidence.js';
import { assumptionsOf, describeBound } from '../report/summary.js';

/** The verdict on a search that has ended. Every worker loads the explorer, so what writes a failure is loaded late. */
export async function outcomeOf(evidence: Evidence, settings: Settings): Promise<Outcome> {
  const { result, execution } = evidence;
  const { schedules, complete, failure } = result;
  const { seed, maxPreemptions, maxKills, maxSpins, replay, steps } = settings;
  if (failure || execution.read(Run.verdict) === Verdict.badStep) {
    const { describeFailure, refuseStep } = await import('../report/failure.js');
    if (!failure) throw refuseStep(evidence);
    return { status: 'failed', schedules, seed, failure: describeFailure(evidence, failure.finding, failure.replay) };
  }

  const bound = { maxPreemptions, maxKills, maxSpins };
  const missed = execution.settings.mustReach.filter((_, at) => execution.reached[at] === 0);
  if (missed.length === 0 || replay || steps) {
    return { status: 'passed', schedules, seed, complete, bound, assumptions: assumptionsOf(execution) };
  }
  const labels = plainLine(missed.map((label) => JSON.stringify(label)).join(', '));
  // Marking an exercise looks for these last words.
  const where = complete ? describeBound(bound) : ' that was tried, but the search is incomplete';
  const message = `nothing reached ${labels} in any schedule${where}`;
  const unreached: Failure = { kind: 'unreached', message, replay: '', trace: '', steps: [], preemptions: 0 };
  return { status: 'failed', schedules, seed, failure: unreached };
}
