import { Move, moveOf } from './choice.js';
import type { Conductor } from './conductor.js';
import type { FailureKind } from './outcome.js';
import { planOf, runsOf, type Schedule, scheduleOf } from './replay.js';
import { Exhaustive } from './searches/exhaustive.js';
import type { Stage } from './stage.js';

/** Each phase of shrinking stops after this many steps in all, which takes about a second at the worst. */
const STEP_BUDGET = 100_000;

interface Candidate {
  readonly schedule: Schedule;
  /** What makes it hard to follow, worst first: kills, lockstep, preemptions, switches, steps. */
  readonly costs: readonly number[];
  readonly preemptions: number;
}

/** The simplest schedule that can be found which fails in the same way as the one on the stage. */
export function shrink(conductor: Conductor, kind: FailureKind): Schedule {
  const edited = simplify(conductor, kind);
  if (edited.preemptions <= 1 || !searchBelow(conductor, kind, edited.preemptions)) return edited.schedule;
  const searched = simplify(conductor, kind);
  return (isSimpler(searched, edited) ? searched : edited).schedule;
}

/**
 * Edits the schedule on the stage for as long as some edit still fails and is simpler. An edited schedule need not be
 * possible, since the referee passes over choices that aren't.
 */
function simplify(conductor: Conductor, kind: FailureKind): Candidate {
  const { stage } = conductor;
  let best = candidateOn(stage);
  if (best.schedule.lockstep && stage.trace.length < stage.limits.maxSteps) {
    // It ends, so its turns in lockstep can be spelled out and edited like any others.
    const spelledOut = { ...best.schedule, choices: stage.trace.choices(), lockstep: false };
    if (conductor.run(planOf(spelledOut))?.kind === kind) best = candidateOn(stage);
  }
  let edits = editsOf(best.schedule);
  for (let budget = STEP_BUDGET; budget > 0; budget -= stage.trace.length) {
    const edit = edits.next();
    if (edit.done) break;
    if (conductor.run(planOf(edit.value))?.kind !== kind) continue;
    const candidate = candidateOn(stage);
    if (!isSimpler(candidate, best)) continue;
    best = candidate;
    edits = editsOf(best.schedule);
  }
  return best;
}

/** Edits can get stuck, so this looks for such a failure with fewer preemptions from scratch, and leaves it on the stage. */
function searchBelow(conductor: Conductor, kind: FailureKind, preemptions: number): boolean {
  const search = new Exhaustive(conductor.stage, preemptions - 1);
  for (let budget = STEP_BUDGET; budget > 0; budget -= conductor.stage.trace.length) {
    const plan = search.plan();
    if (!plan) break;
    const finding = conductor.run(plan);
    if (finding) return finding.kind === kind;
    search.learn();
  }
  return false;
}

function isSimpler(one: Candidate, other: Candidate): boolean {
  const gaps = one.costs.map((cost, rank) => cost - (other.costs[rank] as number));
  return (gaps.find((gap) => gap !== 0) ?? 0) < 0;
}

function candidateOn(stage: Stage): Candidate {
  const schedule = scheduleOf(stage);
  const { choices, lockstep } = schedule;
  const kills = choices.filter((choice) => moveOf(choice) === Move.kill).length;
  // Of a schedule in lockstep, all that can be simplified is the way into it.
  const preemptions = choices.filter((_, step) => stage.trace.preempts(step)).length;
  const costs = [kills, Number(lockstep), preemptions, runsOf(choices).length, choices.length];
  return { schedule, costs, preemptions };
}

/** The boldest edits come first. */
function* editsOf(schedule: Schedule): Generator<Schedule> {
  const runs = runsOf(schedule.choices);
  const edit = (edited: number[][]): Schedule => ({ ...schedule, choices: edited.flat() });
  for (let kept = 0; kept < runs.length; kept = Math.ceil((kept + runs.length) / 2)) yield edit(runs.slice(0, kept));
  for (const thread of new Set(schedule.choices)) {
    const others = runs.filter(([choice]) => choice !== thread);
    yield edit(others);
    yield edit([...runs.filter(([choice]) => choice === thread), ...others]);
  }
  for (let at = runs.length - 1; at >= 0; at--) {
    const run = runs[at] as number[];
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
