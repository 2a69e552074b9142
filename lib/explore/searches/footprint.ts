import { NOWHERE, PORTS } from '../execution/addresses.js';
import { members } from '../execution/choice.js';
import { Field, Flag, Op, type Trace } from '../execution/trace.js';

/**
 * Cells from 0 up are aligned four-byte words, and ports. Below them: the clock, the dead threads, each thread's
 * notified waits, which settle in the order of their notifies, and each word's waiters.
 */
const CLOCK = -1;
const DEATHS = -2;
const FIRST_NOTIFIED = -3;
const FIRST_QUEUE = FIRST_NOTIFIED - 32;

/** Calls `visit` for each cell that a step depends on or changes. Steps commute unless one writes a cell of the other. */
export function visitFootprint(trace: Trace, step: number, visit: (cell: number, writes: boolean) => void): void {
  const op = trace.get(step, Field.op);
  const address = trace.get(step, Field.address);
  if (address !== NOWHERE) {
    const cell = address >> 2;
    const queue = FIRST_QUEUE - cell;
    if (op === Op.notify) visit(queue, trace.get(step, Field.result) > 0);
    else if (op === Op.timeout || op === Op.recheck || op === Op.kill || (op === Op.task && address < PORTS))
      visit(queue, true);
    else {
      const last = (address + trace.get(step, Field.size) - 1) >> 2;
      for (let each = cell; each <= last; each++) visit(each, trace.has(step, Flag.writes));
      if (trace.has(step, Flag.sleeps)) visit(queue, true);
    }
  }
  if (trace.has(step, Flag.wakesTask)) {
    for (const thread of members(trace.get(step, Field.woken))) visit(FIRST_NOTIFIED - thread, true);
  }
  if (trace.has(step, Flag.readsClock | Flag.movesClock)) visit(CLOCK, trace.has(step, Flag.movesClock));
  // A kill closes ports that are not its address, and so can a port's operation. Every use of a port depends on those.
  const closesOthers = op === Op.kill || trace.has(step, Flag.closesCarried);
  if (closesOthers || address >= PORTS || trace.has(step, Flag.readsDeaths)) visit(DEATHS, closesOthers);
}
