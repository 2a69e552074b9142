// Looks for a way from a person's steps to a failure, which is what a hint needs.
import { finishedScheduleOf, planOf, runsOf, scheduleOf } from '../analysis/schedule.js';
import type { Trials } from '../analysis/shrink.js';
import { threadOfChoice } from '../execution/choice.js';
import type { Execution } from '../execution/execution.js';
import type { FailureKind } from '../outcome.js';
import { pos } from '../searches/pos.js';
import { randomWalk } from '../searches/random.js';
import { Sampling } from '../searches/sampling.js';
import type { Plan } from '../searches/search.js';

/** It stops after this many steps in all, which takes about a second at the worst. */
const STEP_BUDGET = 100_000;
const MOST_SCHEDULES = 1_000;
/** Once one has failed, the rest only look for a simpler one. */
const ENOUGH_SCHEDULES = 150;

/** How hard the schedule that was run last is to follow. Of one that never ends, only the way into its cycle counts. */
function costOf(execution: Execution, kind: FailureKind): number {
  if (kind === 'step-limit') return scheduleOf(execution).choices.length;
  const { trace, settings } = execution;
  return runsOf(trace.choices().map(threadOfChoice)).length * settings.maxSteps + trace.length;
}

/** Draws schedules that begin with the written steps, and gives the plan of the simplest that fails, or else `plain`. */
export function* continuation(execution: Execution, plain: Plan, seed: number): Trials<Plan> {
  const { threads, random, settings, trace } = execution;
  const sampling = new Sampling({ ...settings, threads, random, maxPreemptions: 0 }, [pos, randomWalk]);
  const firstPlans = [plain, { ...plain, lockstepFrom: 0 }];
  let best = { plan: plain, cost: Number.POSITIVE_INFINITY };
  random.seed(seed);
  for (let draw = 0, budget = STEP_BUDGET; draw < MOST_SCHEDULES && budget > 0; draw++, budget -= trace.length) {
    if (draw >= ENOUGH_SCHEDULES && best.plan !== plain) break;
    const plan = firstPlans[draw] ?? { ...sampling.plan(), unroll: plain.unroll, spins: undefined };
    const finding = yield plan;
    if (finding === undefined) {
      sampling.learn(finishedScheduleOf(execution));
      continue;
    }
    const cost = costOf(execution, finding.kind);
    if (cost < best.cost) best = { plan: planOf(scheduleOf(execution)), cost };
    // If the plainest way on comes to a bad end, the damage is done.
    if (plan === plain && finding.kind !== 'step-limit') break;
  }
  return best.plan;
}
