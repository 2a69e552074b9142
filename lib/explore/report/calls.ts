// Names a call to a chestlock primitive, whose steps a trace shows as one.
import type { CallSite, PrimitiveCall } from '../agents/call-site.js';
import { Field } from '../execution/trace.js';
import { type Evidence, primitiveAt, siteOf } from './evidence.js';

/** The sides of an RwLock, by their classes. */
const SIDES: Readonly<Record<string, string>> = { ReadSide: '.read', WriteSide: '.write' };
/** How far on in the trace a call is followed, to find the primitive that it was made on. */
const LOOK_AHEAD_STEPS = 200;

/** Whether a step lies in the same call as that call's first. */
export function continues(first: CallSite, next: CallSite): boolean {
  const isSamePlace = first.line === next.line && first.file === next.file;
  return isSamePlace && first.call?.method === next.call?.method && first.call?.inside !== next.call?.inside;
}

/** A call may touch other primitives before its own, as a condition's `wait` does its lock. */
export function labelCall(evidence: Evidence, start: number, site: CallSite, call: PrimitiveCall): string {
  const { receiver } = call;
  const { trace } = evidence.execution;
  let primitive = primitiveAt(evidence, trace.get(start, Field.address));
  for (let step = start + 1; step < Math.min(trace.length, start + LOOK_AHEAD_STEPS); step++) {
    if (primitive?.kind === receiver || receiver === undefined) break;
    if (trace.get(step, Field.thread) !== trace.get(start, Field.thread)) continue;
    const later = siteOf(evidence, step);
    if (!later || !continues(site, later)) break;
    const touched = primitiveAt(evidence, trace.get(step, Field.address));
    if (touched?.kind === receiver || !primitive) primitive = touched;
  }
  return formatCall(call, primitive?.name);
}

/** Such as `table.read.lock()`, given the name of the primitive, if it is known. */
export function formatCall({ method, receiver }: PrimitiveCall, name: string | undefined): string {
  const getter = /^get (\w+)/.exec(method)?.[1];
  if (getter !== undefined) return name === undefined ? getter : `${name}.${getter}`;
  if (receiver === undefined) return name === undefined ? `${method}()` : `${method}() on ${name}`;
  return `${name ?? receiver}${SIDES[receiver] ?? ''}.${method}()`;
}
