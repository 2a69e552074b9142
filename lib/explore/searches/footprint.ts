import { Field, Flag, NOWHERE, Op, type Trace } from '../trace.js';

/** Cells from 0 up are aligned four-byte words. Below them: the clock, the set of dead threads, each word's sleepers. */
const CLOCK = -1;
const DEATHS = -2;
const FIRST_QUEUE = -3;

/** Calls `visit` for each cell that a step depends on or changes. Steps commute unless one writes a cell of the other. */
export function visitFootprint(trace: Trace, step: number, visit: (cell: number, writes: boolean) => void): void {
  const op = trace.get(step, Field.op);
  const address = trace.get(step, Field.address);
  if (address !== NOWHERE) {
    const cell = address >> 2;
    const queue = FIRST_QUEUE - cell;
    if (op === Op.notify) visit(queue, trace.get(step, Field.result) > 0);
    else if (op === Op.timeout || op === Op.recheck || op === Op.kill) visit(queue, true);
    else {
      visit(cell, trace.has(step, Flag.writes));
      if (trace.get(step, Field.size) > 4) visit(cell + 1, trace.has(step, Flag.writes));
      if (op === Op.wait && trace.has(step, Flag.sleeps)) visit(queue, true);
    }
  }
  if (trace.has(step, Flag.readsClock | Flag.movesClock)) visit(CLOCK, trace.has(step, Flag.movesClock));
  if (op === Op.kill || trace.has(step, Flag.readsDeaths)) visit(DEATHS, op === Op.kill);
}
