// Finds data races in a trace with vector clocks, byte by byte. As in the language's memory model, an atomic read
// comes after the atomic write whose value it sees. A woken thread also comes after the notify, and a thread that asks
// who is dead comes after all that the dead did.

import { members } from './choice.js';
import { Field, Flag, NOWHERE, Op, type Trace } from './trace.js';

/** Two steps that touch one byte, at least one of them plainly and at least one writing, in no enforced order. */
export interface Race {
  readonly earlier: number;
  readonly later: number;
}

/** For each thread, its last step that is known to have happened, or -1. */
type Clock = number[];

interface Byte {
  /** What the last atomic write published. */
  released: Clock | undefined;
  /** The last step of each kind by each thread, at `thread * KINDS + kind`. */
  readonly accesses: Map<number, number>;
}

/** An access's kind is a sum of these. */
const WRITES = 1;
const PLAIN = 2;
const KINDS = 4;

export function findRace(trace: Trace, threads: number): Race | undefined {
  if (!hasPlainAccess(trace)) return undefined;
  const clocks: Clock[] = Array.from({ length: threads }, () => new Array(threads).fill(-1));
  const dead: Clock = new Array(threads).fill(-1);
  const bytes = new Map<number, Byte>();

  for (let step = 0; step < trace.length; step++) {
    const thread = trace.get(step, Field.thread);
    const op = trace.get(step, Field.op);
    const address = trace.get(step, Field.address);
    const clock = clocks[thread] as Clock;
    clock[thread] = step;
    if (op === Op.kill) join(dead, clock);
    else if (op === Op.notify) {
      for (const woken of members(trace.get(step, Field.replacement))) join(clocks[woken] as Clock, clock);
    } else if (address !== NOWHERE && op !== Op.timeout && op !== Op.recheck) {
      const touched: Byte[] = [];
      for (let at = address; at < address + trace.get(step, Field.size); at++) {
        if (!bytes.has(at)) bytes.set(at, { released: undefined, accesses: new Map() });
        touched.push(bytes.get(at) as Byte);
      }
      const kind = (trace.has(step, Flag.writes) ? WRITES : 0) | (isPlain(op) ? PLAIN : 0);
      if (!isPlain(op) && op !== Op.store) for (const { released } of touched) if (released) join(clock, released);
      const published = kind === WRITES ? [...clock] : undefined;
      for (const byte of touched) {
        const earlier = findUnordered(byte, kind, clock);
        if (earlier !== undefined) return { earlier, later: step };
        byte.accesses.set(thread * KINDS + kind, step);
        if (kind & WRITES) byte.released = published;
      }
    }
    if (trace.has(step, Flag.readsDeaths)) join(clock, dead);
  }
  return undefined;
}

function findUnordered({ accesses }: Byte, kind: number, clock: Clock): number | undefined {
  let latest: number | undefined;
  for (const [key, step] of accesses) {
    const conflicts = ((key % KINDS) | kind) === (WRITES | PLAIN);
    if (conflicts && step > (clock[Math.floor(key / KINDS)] as number)) latest = Math.max(latest ?? step, step);
  }
  return latest;
}

function hasPlainAccess(trace: Trace): boolean {
  for (let step = 0; step < trace.length; step++) if (isPlain(trace.get(step, Field.op))) return true;
  return false;
}

function isPlain(op: number): boolean {
  return op === Op.read || op === Op.write;
}

function join(into: Clock, other: Clock): void {
  for (let thread = 0; thread < into.length; thread++) {
    into[thread] = Math.max(into[thread] as number, other[thread] as number);
  }
}
