// Turns steps into the lines of a trace. All that one call to a chestlock primitive does without a switch is one line.
import { type CallSite, findCallSite } from '../call-site.js';
import { Run, Verdict } from '../stage.js';
import { Field, Flag, members, NOWHERE, OPERATIONS, Op } from '../trace.js';
import { type Evidence, elementOf, primitiveOf, siteOf } from './evidence.js';

export interface Row {
  readonly thread: number;
  readonly text: string;
  /** The step, for a row that shows an operation rather than remarks on one. */
  readonly step?: number;
  readonly site?: CallSite | undefined;
}

/** A call to a primitive that a thread is in the middle of. */
interface OpenCall {
  readonly site: CallSite;
  readonly label: string;
}

export function rowsOf(evidence: Evidence): Row[] {
  const { stage, finding, notes } = evidence;
  const { trace } = stage;
  const rows: Row[] = [];
  const openCalls = new Map<number, OpenCall>();
  let running: number | undefined;

  for (let step = 0; step < trace.length; step++) {
    const thread = trace.get(step, Field.thread);
    const op = trace.get(step, Field.op);
    if (op === Op.kill) {
      rows.push({ thread, text: '(is killed)' });
      continue;
    }
    if (
      running !== undefined &&
      running !== thread &&
      trace.preempts(step) &&
      trace.get(step, Field.free) === 1 << running
    ) {
      rows.push({ thread: running, text: '(is preempted)' });
    }
    running = thread;

    const site = siteOf(evidence, step);
    const open = openCalls.get(thread);
    if (site?.call === undefined) {
      openCalls.delete(thread);
      if (op !== Op.wake) rows.push({ thread, step, site, text: describeOperation(evidence, step) });
    } else if (!open || !continues(open.site, site)) {
      const label = labelCall(evidence, step, site.call);
      openCalls.set(thread, { site, label });
      rows.push({ thread, step, site, text: label });
    } else if (op !== Op.wake && op !== Op.timeout && op !== Op.recheck) {
      const last = rows.findLast((row) => row.step !== undefined || row.thread !== thread);
      if (last?.thread !== thread) rows.push({ thread, step, site, text: `${open.label} goes on` });
    }
    for (const text of remarksOn(evidence, step)) rows.push({ thread, text: `(${text})` });
  }

  if (finding.race === undefined && stage.read(Run.verdict) === Verdict.threw) {
    const thread = stage.read(Run.culprit);
    const error = notes[thread]?.error;
    rows.push({ thread, text: `(throws ${error?.name})`, site: findCallSite(error?.stack) });
  }
  // A start is worth a line only if nothing of the thread follows it.
  return rows.filter(({ thread, step }, at) => {
    const next = rows[at + 1];
    return (
      step === undefined || trace.get(step, Field.op) !== Op.start || next?.thread !== thread || next.step === undefined
    );
  });
}

function continues(first: CallSite, next: CallSite): boolean {
  return (
    first.call === next.call && first.line === next.line && first.file === next.file && first.inside !== next.inside
  );
}

function labelCall(evidence: Evidence, step: number, call: string): string {
  const primitive = primitiveOf(evidence, step);
  return primitive === undefined ? `${call}()` : `${primitive}.${call}()`;
}

export function describeOperation(evidence: Evidence, step: number): string {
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
  if (op === Op.recheck) yield 'looks for dead threads';
  if (op === Op.timeout && siteOf(evidence, step)?.call !== undefined) yield 'its time is up';
  if (trace.has(step, Flag.sleeps) && trace.get(step, Field.address) !== NOWHERE) yield 'sleeps';
  if (trace.has(step, Flag.spins)) yield 'spins';
  else if (repeats > 0) yield `loops for ${repeats} more operations`;
  if (step === finding.race?.earlier || step === finding.race?.later) yield 'races';
  else if (trace.has(step, Flag.finishes)) yield 'finishes';
}
