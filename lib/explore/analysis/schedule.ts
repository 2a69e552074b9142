// A schedule that has been run, as data from which it can be run again.
import { type Execution, Run } from '../execution/execution.js';
import type { FinishedSchedule, Plan } from '../searches/search.js';

export interface Schedule {
  readonly choices: readonly number[];
  /** Whether threads take strict turns after the choices. */
  readonly lockstep: boolean;
  readonly unroll: number;
  readonly spins: number;
}

/** The schedule that was run last. */
export function scheduleOf(execution: Execution): Schedule {
  const began = execution.read(Run.lockstepBegan);
  const lockstep = began >= 0 && began < execution.trace.length;
  const choices = execution.trace.choices(lockstep ? began : undefined);
  return { choices, lockstep, unroll: execution.read(Run.unroll), spins: execution.read(Run.spins) };
}

/** What a search may learn of the schedule that was run last. */
export function finishedScheduleOf(execution: Execution): FinishedSchedule {
  return {
    trace: execution.trace,
    lockstepBegan: execution.read(Run.lockstepBegan),
    unrollNeeded: execution.read(Run.unrollNeeded),
    hasCountingLoop: execution.read(Run.countingLoop) === 1,
  };
}

export function planOf({ choices, lockstep, unroll, spins }: Schedule): Plan {
  return { script: choices, lockstepFrom: lockstep ? 0 : undefined, unroll, spins };
}

/** Splits choices into runs of equal ones. */
export function runsOf(choices: readonly number[]): number[][] {
  const runs: number[][] = [];
  for (const choice of choices) {
    const run = runs.at(-1);
    if (run?.[0] === choice) run.push(choice);
    else runs.push([choice]);
  }
  return runs;
}
