// Turns steps into the lines of a trace. All that one call to a chestlock primitive does without a switch is one line.
import { type CallSite, findCallSite, type PrimitiveCall } from '../call-site.js';
import { Move, members } from '../choice.js';
import { Run, Verdict } from '../stage.js';
import { Field, Flag, NOWHERE, OPERATIONS, Op } from '../trace.js';
import { type Evidence, elementOf, primitiveOf, siteOf } from './evidence.js';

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

/** The sides of an RwLock, by their classes. */
const SIDES: Readonly<Record<string, string>> = { ReadSide: '.read', WriteSide: '.write' };
/** How far on in the trace a call is followed, to find the primitive that it was made on. */
const LOOK_AHEAD_STEPS = 200;

export function rowsOf(evidence: Evidence): Row[] {
  const { stage, finding, notes } = evidence;
  const { trace } = stage;
  const rows: Row[] = [];
  const openCalls = new Map<number, OpenCall>();

  for (let step = 0; step < trace.length; step++) {
    const thread = trace.get(step, Field.thread);
    const op = trace.get(step, Field.op);
    if (op === Op.kill) {
      rows.push({ thread, text: '(is killed)' });
      continue;
    }
    const preempted = preemptedBy(evidence, step);
    if (preempted !== undefined) rows.push({ thread: preempted, text: '(is preempted)' });

    const site = siteOf(evidence, step);
    const open = openCalls.get(thread);
    if (site?.call === undefined) {
      openCalls.delete(thread);
      if (op !== Op.wake) rows.push({ thread, step, site, text: describeOperation(evidence, step) });
    } else if (!open || !continues(open.site, site)) {
      const label = labelCall(evidence, step, site, site.call);
      openCalls.set(thread, { site, label, row: rows.length });
      rows.push({ thread, step, site, text: label });
    } else if (op !== Op.wake && op !== Op.timeout && op !== Op.recheck) {
      const last = rows.findLast((row) => row.step !== undefined || row.thread !== thread);
      if (last?.thread !== thread) open.row = rows.push({ thread, step, site, text: `${open.label} goes on` }) - 1;
    }
    const answer = notes[thread]?.answers.get(step);
    if (answer !== undefined) {
      const at = (openCalls.get(thread) as OpenCall).row;
      rows[at] = { ...rows[at], text: `${rows[at]?.text} -> ${answer}` };
      openCalls.delete(thread);
    }
    for (const text of remarksOn(evidence, step)) rows.push({ thread, text: `(${text})` });
  }

  if (finding.race === undefined && stage.read(Run.verdict) === Verdict.threw) {
    const thread = stage.read(Run.culprit);
    const error = notes[thread]?.error;
    rows.push({ thread, text: `(throws ${error?.name})`, site: findCallSite(error?.stack) });
  }
  // A start is worth a line only if no operation of the thread comes straight after it.
  const isNeedless = ({ thread, step }: Row, next: Row | undefined): boolean =>
    step !== undefined && trace.get(step, Field.op) === Op.start && next?.step !== undefined && next.thread === thread;
  return rows.filter((row, at) => !isNeedless(row, rows[at + 1]));
}

/** The thread that a step took the turn from. In lockstep that goes without saying. */
function preemptedBy({ stage }: Evidence, step: number): number | undefined {
  const { trace } = stage;
  const lockstepBegan = stage.read(Run.lockstepBegan);
  if (!trace.preempts(step) || (lockstepBegan >= 0 && step >= lockstepBegan)) return undefined;
  let before = step - 1;
  while (trace.get(before, Field.op) === Op.kill) before--;
  const thread = trace.get(before, Field.thread);
  return trace.get(step, Field.free) === 1 << thread && !trace.has(before, Flag.sleeps) ? thread : undefined;
}

function continues(first: CallSite, next: CallSite): boolean {
  const isSamePlace = first.line === next.line && first.file === next.file;
  return isSamePlace && first.call?.method === next.call?.method && first.call?.inside !== next.call?.inside;
}

/** A call may touch other primitives before its own, as a condition's `wait` does its lock. */
function labelCall(evidence: Evidence, start: number, site: CallSite, { method, receiver }: PrimitiveCall): string {
  const { trace } = evidence.stage;
  let primitive = primitiveOf(evidence, start);
  for (let step = start + 1; step < Math.min(trace.length, start + LOOK_AHEAD_STEPS); step++) {
    if (primitive?.kind === receiver || receiver === undefined) break;
    if (trace.get(step, Field.thread) !== trace.get(start, Field.thread)) continue;
    const later = siteOf(evidence, step);
    if (!later || !continues(site, later)) break;
    const touched = primitiveOf(evidence, step);
    if (touched?.kind === receiver || !primitive) primitive = touched;
  }
  const getter = /^get (\w+)/.exec(method)?.[1];
  if (getter !== undefined) return `${primitive ? `${primitive.name}.` : ''}${getter}`;
  if (receiver === undefined) return primitive ? `${method}() on ${primitive.name}` : `${method}()`;
  return `${primitive?.name ?? receiver}${SIDES[receiver] ?? ''}.${method}()`;
}

function describeOperation(evidence: Evidence, step: number): string {
  const { trace } = evidence.stage;
  const operation = OPERATIONS[trace.get(step, Field.op)];
  const operand = trace.get(step, Field.operand);
  const replacement = trace.get(step, Field.replacement);
  const result = trace.get(step, Field.result);
  const element = elementOf(evidence, step);
  switch (operation) {
    case 'start':
      return 'starts';
    case 'timeout':
      return trace.get(step, Field.address) === NOWHERE ? 'sleep ends' : 'wait -> timed-out';
    case 'read':
      return `read ${element} -> ${result}`;
    case 'write':
      return `write ${element} = ${operand}`;
    case 'load':
      return `load(${element}) -> ${result}`;
    case 'store':
      return `store(${element}, ${operand})`;
    case 'compareExchange':
      return `compareExchange(${element}, ${operand}, ${replacement}) -> ${result}`;
    case 'notify':
      return `notify(${element}${Number.isFinite(operand) ? `, ${operand}` : ''}) -> ${result}`;
    case 'wait': {
      if (trace.get(step, Field.address) === NOWHERE) return `sleep for ${replacement} ms`;
      const call = `wait(${element}, ${operand}${Number.isFinite(replacement) ? `, ${replacement}` : ''})`;
      return trace.has(step, Flag.sleeps) ? call : `${call} -> ${result === operand ? 'timed-out' : 'not-equal'}`;
    }
    default:
      return `${operation}(${element}, ${operand}) -> ${result}`;
  }
}

function* remarksOn(evidence: Evidence, step: number): Generator<string> {
  const { stage, names, finding } = evidence;
  const { trace } = stage;
  const op = trace.get(step, Field.op);
  const repeats = trace.get(step, Field.repeats);
  if (op === Op.notify && trace.get(step, Field.result) > 0) {
    yield `wakes ${members(trace.get(step, Field.replacement))
      .map((thread) => names[thread])
      .join(', ')}`;
  }
  if (trace.get(step, Field.move) === Move.wakeLate) yield 'wakes only when its time is up';
  if (op === Op.recheck) yield 'looks for dead threads';
  if (op === Op.timeout && siteOf(evidence, step)?.call !== undefined) yield 'its time is up';
  if (trace.has(step, Flag.sleeps) && trace.get(step, Field.address) !== NOWHERE) yield 'sleeps';
  if (trace.has(step, Flag.spins)) yield 'spins';
  else if (repeats > 0) yield `loops for ${repeats} more operations`;
  if (step === finding.race?.earlier || step === finding.race?.later) yield 'races';
  if (trace.has(step, Flag.finishes) && step !== finding.race?.later) yield 'finishes';
}
