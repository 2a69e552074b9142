// All that happened in a schedule, in order: its steps, each followed by the plain accesses that were noted in it.
import type { CallSite } from '../agents/call-site.js';
import type { Race } from '../analysis/races.js';
import { Entry } from '../execution/access-log.js';
import { Move } from '../execution/choice.js';
import { Field, Flag, Op } from '../execution/trace.js';
import type { Step } from '../outcome.js';
import { labelCall } from './calls.js';
import { type Evidence, nameOfThread, noteOn } from './evidence.js';
import { type Description, describeEntry, describeStep } from './operations.js';

export interface NotedAccess extends Description {
  readonly entry: number;
  readonly site: CallSite | undefined;
}

/** The noted accesses of each step. Those after a race are left out. */
export function accessesByStep(evidence: Evidence, race: Race | undefined): Map<number, NotedAccess[]> {
  const { log, trace } = evidence.execution;
  const byStep = new Map<number, NotedAccess[]>();
  for (const [entry, note] of evidence.notes.flatMap(({ entries }) => [...entries])) {
    const step = log.get(entry, Entry.step);
    if (step >= trace.length || (step === race?.later.step && entry > (race.later.entry ?? -1))) continue;
    if (!byStep.has(step)) byStep.set(step, []);
    byStep.get(step)?.push({ ...describeEntry(evidence, entry, note), entry, site: note.site });
  }
  return byStep;
}

/** The trace as data. Its entries, or else its threads, make the same schedule as the `steps` option. */
export function stepsOf(evidence: Evidence, race: Race | undefined): Step[] {
  const { trace } = evidence.execution;
  const accesses = accessesByStep(evidence, race);
  const steps: Step[] = [];
  for (let step = 0; step < trace.length; step++) {
    const op = trace.get(step, Field.op);
    if (op === Op.offer) continue;
    const thread = nameOfThread(evidence, trace.get(step, Field.thread));
    const { site, answer, pickedBy } = noteOn(evidence, step);
    const isLate = trace.get(step, Field.move) === Move.wakeLate;
    const suffix = op === Op.kill ? 'kill' : isLate ? 'late' : pickedBy;
    const inCall = site?.call &&
      op !== Op.task && { operation: labelCall(evidence, step, site, site.call), result: answer };
    const all = [{ ...(inCall || describeStep(evidence, step)), site }, ...(accesses.get(step) ?? [])];
    // Starting or waking is a step of its own only if no operation follows at once.
    const hasResumed = op === Op.start || op === Op.wake;
    if (hasResumed && (all.length > 1 || (!isLate && goesStraightOn(evidence, step)))) all.shift();
    for (const [at, { operation, result, site: where }] of all.entries()) {
      const entry = at === 0 && suffix !== undefined ? { entry: `${thread}:${suffix}` } : {};
      steps.push({
        thread,
        operation,
        ...(result !== undefined && { result }),
        ...(where && { file: where.file, line: where.line }),
        ...entry,
      });
      // The turns of a loop that ended by itself.
      const repeats = at === 0 && !trace.has(step, Flag.spins) ? trace.get(step, Field.repeats) : 0;
      for (let turn = 0; turn < repeats; turn++) steps.push(steps.at(-1) as Step);
    }
  }
  return steps;
}

function goesStraightOn({ execution: { trace } }: Evidence, step: number): boolean {
  const next = step + 1;
  if (next === trace.length || trace.get(next, Field.thread) !== trace.get(step, Field.thread)) return false;
  return ![Op.task, Op.offer, Op.kill].includes(trace.get(next, Field.op));
}
