// Makes a failing schedule easier to follow, by running edited copies of it, as delta debugging does with inputs.
import { Move, moveOf, taskChoice, taskIndexOf, threadOfChoice } from '../execution/choice.js';
import type { Execution } from '../execution/execution.js';
import type { FailureKind } from '../outcome.js';
import { Exhaustive } from '../searches/exhaustive.js';
import type { Plan } from '../searches/search.js';
import { finishedScheduleOf, planOf, runsOf, type Schedule, scheduleOf } from './schedule.js';

/** Work that needs schedules run. It yields each plan, and is told how that failed, if it did. */
export type Trials<Result> = Generator<Plan, Result, { readonly kind: FailureKind } | undefined>;

/** Each phase of shrinking stops after this many steps in all, which takes about a second at the worst. */
const STEP_BUDGET = 100_000;

interface Candidate {
  readonly schedule: Schedule;
  /** What makes it hard to follow, worst first: kills, lockstep, preemptions, switches, steps, tasks out of their order. */
  readonly costs: readonly number[];
  readonly preemptions: number;
}

/** The simplest schedule that can be found which fails in the same way as the one that was run last. */
export function* shrink(execution: Execution, kind: FailureKind): Trials<Schedule> {
  const edited = yield* simplify(execution, kind);
  if (edited.preemptions <= 1 || !(yield* searchBelow(execution, kind, edited.preemptions))) return edited.schedule;
  const searched = yield* simplify(execution, kind);
  return (isSimpler(searched, edited) ? searched : edited).schedule;
}

/**
 * Edits the last schedule for as long as some edit still fails and is simpler. An edited schedule need not be
 * possible, since the scheduler passes over choices that aren't.
 */
function* simplify(execution: Execution, kind: FailureKind): Trials<Candidate> {
  let best = candidateOf(execution);
  if (best.schedule.lockstep && execution.trace.length < execution.settings.maxSteps) {
    // It ends, so its turns in lockstep can be spelled out and edited like any others.
    const spelledOut = { ...best.schedule, choices: execution.trace.choices(), lockstep: false };
    if ((yield planOf(spelledOut))?.kind === kind) best = candidateOf(execution);
  }
  let edits = editsOf(best.schedule);
  for (let budget = STEP_BUDGET; budget > 0; budget -= execution.trace.length) {
    const edit = edits.next();
    if (edit.done) break;
    if ((yield planOf(edit.value))?.kind !== kind) continue;
    const candidate = candidateOf(execution);
    if (!isSimpler(candidate, best)) continue;
    best = candidate;
    edits = editsOf(best.schedule);
  }
  return best;
}

/** Edits can get stuck, so this looks for such a failure with fewer preemptions from scratch; it is then the last one run. */
function* searchBelow(execution: Execution, kind: FailureKind, preemptions: number): Trials<boolean> {
  const { threads, settings, random } = execution;
  const search = new Exhaustive({ ...settings, threads, random, maxPreemptions: preemptions - 1 });
  for (let budget = STEP_BUDGET; budget > 0; budget -= execution.trace.length) {
    const plan = search.plan();
    if (!plan) break;
    const finding = yield plan;
    if (finding) return finding.kind === kind;
    search.learn(finishedScheduleOf(execution));
  }
  return false;
}

function isSimpler(one: Candidate, other: Candidate): boolean {
  const gaps = one.costs.map((cost, rank) => cost - (other.costs[rank] as number));
  return (gaps.find((gap) => gap !== 0) ?? 0) < 0;
}

function candidateOf(execution: Execution): Candidate {
  const schedule = scheduleOf(execution);
  const { choices, lockstep } = schedule;
  const kills = choices.filter((choice) => moveOf(choice) === Move.kill).length;
  // Of a schedule in lockstep, all that can be simplified is the way into it.
  const preemptions = choices.filter((_, step) => execution.trace.preempts(step)).length;
  const switches = runsOf(choices.map(threadOfChoice)).length;
  const overtaking = choices.filter((choice) => taskIndexOf(choice) > 0).length;
  const costs = [kills, Number(lockstep), preemptions, switches, choices.length, overtaking];
  return { schedule, costs, preemptions };
}

/** Copies of a schedule with one edit each. Those that remove the most come first. */
function* editsOf(schedule: Schedule): Generator<Schedule> {
  const runs = runsOf(schedule.choices);
  const edit = (edited: number[][]): Schedule => ({ ...schedule, choices: edited.flat() });
  for (let kept = 0; kept < runs.length; kept = Math.ceil((kept + runs.length) / 2)) yield edit(runs.slice(0, kept));
  for (const move of new Set(schedule.choices.filter((choice) => choice < Move.firstTask))) {
    // A thread's choices of tasks go where its steps go.
    const isOfMove = ([choice = 0]: number[]): boolean =>
      (choice < Move.firstTask ? choice : threadOfChoice(choice)) === move;
    const others = runs.filter((run) => !isOfMove(run));
    yield edit(others);
    yield edit([...runs.filter(isOfMove), ...others]);
  }
  for (let at = runs.length - 1; at >= 0; at--) {
    const run = runs[at] as number[];
    if (taskIndexOf(run[0] as number) >= 0) {
      // Take the oldest task instead, or leave out the step that it belongs to.
      const oldest = taskChoice(threadOfChoice(run[0] as number), 0);
      if (run[0] !== oldest) yield edit(runs.with(at, run.with(0, oldest)));
      if (at > 0) yield edit(runs.toSpliced(at - 1, 2, (runs[at - 1] as number[]).slice(1)));
      continue;
    }
    const next = runs.findIndex(([choice], later) => later > at && choice === run[0]);
    if (next >= 0) {
      // Join two runs of one thread, at the earlier's place and then at the later's.
      yield edit(runs.toSpliced(next, 1).toSpliced(at + 1, 0, runs[next] as number[]));
      yield edit(runs.toSpliced(next, 0, run).toSpliced(at, 1));
    }
    yield edit(runs.toSpliced(at, 1));
    yield edit(runs.with(at, run.slice(1)));
    // Let the thread run on until it blocks or ends. Before lockstep it may do neither, and use up the steps unfairly.
    if (schedule.lockstep) continue;
    yield edit(runs.toSpliced(at, 0, new Array<number>(schedule.choices.length).fill(run[0] as number)));
  }
}
