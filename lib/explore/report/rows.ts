// Turns steps into the lines of a trace. All that one call to a chestlock primitive does without a switch is one line.
import { type CallSite, findCallSite } from '../agents/call-site.js';
import type { Race } from '../analysis/races.js';
import { NOWHERE } from '../execution/addresses.js';
import { Move, members } from '../execution/choice.js';
import { Run, Verdict } from '../execution/execution.js';
import { Field, Flag, Op } from '../execution/trace.js';
import { continues, labelCall } from './calls.js';
import { type Evidence, nameOfThread, noteOn, siteOf } from './evidence.js';
import { describeStep, formatDescription } from './operations.js';
import { accessesByStep } from './steps.js';

export interface Row {
  /** Missing in a remark on the trace as a whole. */
  readonly thread?: number | undefined;
  readonly text: string;
  /** The step, for a row that shows an operation rather than remarks on one. */
  readonly step?: number;
  readonly site?: CallSite | undefined;
}

/** A call to a primitive that a thread is in the middle of. */
interface OpenCall {
  readonly site: CallSite;
  readonly label: string;
  /** The index of its newest row. */
  row: number;
}

export function rowsOf(evidence: Evidence, race: Race | undefined): Row[] {
  const { execution, notes } = evidence;
  const { trace } = execution;
  const accesses = accessesByStep(evidence, race);
  const rows: Row[] = [];
  const openCalls = new Map<number, OpenCall>();
  const isRacing = (step: number, entry?: number): boolean =>
    [race?.earlier, race?.later].some((access) => access?.step === step && access.entry === entry);

  for (let step = 0; step < trace.length; step++) {
    const thread = trace.get(step, Field.thread);
    const op = trace.get(step, Field.op);
    const remark = (text: string): number => rows.push({ thread, text: `(${text})` });
    if (op === Op.kill) {
      remark('is killed');
      continue;
    }
    const preempted = preemptedBy(evidence, step);
    if (preempted !== undefined) rows.push({ thread: preempted, text: '(is preempted)' });
    if (op === Op.offer) continue;

    const { site, answer } = noteOn(evidence, step);
    const open = openCalls.get(thread);
    if (site?.call === undefined || op === Op.task) {
      openCalls.delete(thread);
      if (op !== Op.wake) rows.push({ thread, step, site, text: formatDescription(describeStep(evidence, step)) });
    } else if (!open || !continues(open.site, site)) {
      const label = labelCall(evidence, step, site, site.call);
      openCalls.set(thread, { site, label, row: rows.length });
      rows.push({ thread, step, site, text: label });
    } else if (op !== Op.wake && op !== Op.timeout && op !== Op.recheck) {
      const last = rows.findLast((row) => row.step !== undefined || row.thread !== thread);
      if (last?.thread !== thread) open.row = rows.push({ thread, step, site, text: `${open.label} goes on` }) - 1;
    }
    if (answer !== undefined) {
      const at = (openCalls.get(thread) as OpenCall).row;
      rows[at] = { ...rows[at], text: `${rows[at]?.text} -> ${answer}` };
      openCalls.delete(thread);
    }
    for (const text of remarksOn(evidence, step)) remark(text);
    if (isRacing(step)) remark('races');
    for (const access of accesses.get(step) ?? []) {
      if (access.site?.call && !isRacing(step, access.entry)) continue;
      openCalls.delete(thread);
      rows.push({ thread, step, site: access.site, text: formatDescription(access) });
      if (isRacing(step, access.entry)) remark('races');
    }
    if (trace.has(step, Flag.finishes) && step !== race?.later.step)
      remark(trace.has(step, Flag.idles) ? 'only listens' : 'finishes');
  }

  if (race === undefined && execution.read(Run.verdict) === Verdict.threw) {
    const thread = execution.read(Run.culprit);
    const error = notes[thread]?.error;
    rows.push({ thread, text: `(throws ${error?.name})`, site: findCallSite(error?.stack) });
  }
  // A start is worth a line only if no operation of the thread comes straight after it.
  const isNeedless = ({ thread, step, site }: Row, next: Row | undefined): boolean =>
    step !== undefined &&
    trace.get(step, Field.op) === Op.start &&
    !site &&
    next?.step !== undefined &&
    next.thread === thread;
  return rows.filter((row, at) => !isNeedless(row, rows[at + 1]));
}

/** The thread that a step took the turn from. In lockstep that goes without saying. */
function preemptedBy({ execution }: Evidence, step: number): number | undefined {
  const { trace } = execution;
  const lockstepBegan = execution.read(Run.lockstepBegan);
  if (!trace.preempts(step) || trace.get(step, Field.move) >= Move.firstTask) return undefined;
  if (lockstepBegan >= 0 && step >= lockstepBegan) return undefined;
  let before = step - 1;
  while (trace.get(before, Field.op) === Op.kill) before--;
  const thread = trace.get(before, Field.thread);
  const isBlocked =
    trace.has(before, Flag.idles) || (trace.has(before, Flag.sleeps) && trace.get(before, Field.op) === Op.wait);
  return trace.get(step, Field.free) === 1 << thread && !isBlocked ? thread : undefined;
}

function* remarksOn(evidence: Evidence, step: number): Generator<string> {
  const { trace } = evidence.execution;
  const op = trace.get(step, Field.op);
  const repeats = trace.get(step, Field.repeats);
  const woken = members(trace.get(step, Field.woken)).map((thread) => nameOfThread(evidence, thread));
  if (woken.length > 0) yield `wakes ${woken.join(', ')}`;
  if (trace.get(step, Field.move) === Move.wakeLate) yield 'wakes only when its time is up';
  if (op === Op.recheck) yield 'looks for dead threads';
  if (op === Op.timeout && siteOf(evidence, step)?.call !== undefined) yield 'its time is up';
  if (trace.has(step, Flag.sleeps) && trace.get(step, Field.address) !== NOWHERE)
    yield op === Op.wait ? 'sleeps' : 'waits';
  if (trace.has(step, Flag.spins)) yield 'spins';
  else if (repeats > 0) yield `loops for ${repeats} more operations`;
}
