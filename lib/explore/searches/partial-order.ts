import { Field, mix, Op, type Trace } from '../execution/trace.js';
import { visitFootprint } from './footprint.js';

/** A 64-bit hash as two unrelated halves. */
export interface Hash {
  readonly high: number;
  readonly low: number;
}

const LOW_MULTIPLIER = 0x9e3779b1;
const IDENTITY = [Field.op, Field.address, Field.flags, Field.replacement, Field.result, Field.repeats, Field.woken];

export function fold({ high, low }: Hash, forHigh: number, forLow = forHigh): Hash {
  return { high: mix(high, forHigh), low: mix(low, forLow, LOW_MULTIPLIER) };
}

/**
 * Names the state before each step of a trace by its partial order: what each thread did, and which write each step
 * saw. Schedules that differ only in the order of steps that commute get the same name.
 */
export function hashStates(trace: Trace, threads: number): Hash[] {
  // The last is that of `check`.
  const histories = Array.from({ length: threads + 1 }, (_, thread) => fold({ high: 1, low: 2 }, thread));
  const lastWrites = new Map<number, Hash>();
  const states: Hash[] = [];
  let state: Hash = { high: 0, low: 0 };
  let history = state;
  const visit = (cell: number, writes: boolean): void => {
    const seen = lastWrites.get(cell);
    history = seen ? fold(history, seen.high, seen.low) : fold(history, 0);
    if (writes) lastWrites.set(cell, history);
  };
  for (let step = 0; step < trace.length; step++) {
    states.push(state);
    // Whether a task had others beside it makes no difference to what it does.
    if (trace.get(step, Field.op) === Op.offer) continue;
    const thread = trace.get(step, Field.thread);
    const before = histories[thread] as Hash;
    history = before;
    for (const field of IDENTITY) history = fold(history, trace.get(step, field));
    visitFootprint(trace, step, visit);
    histories[thread] = history;
    // A sum over threads doesn't depend on the order in which they moved.
    state = { high: (state.high + history.high - before.high) | 0, low: (state.low + history.low - before.low) | 0 };
  }
  return states;
}
