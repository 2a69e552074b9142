import { Field, Flag, Op, type Trace } from '../trace.js';
import { visitFootprint } from './footprint.js';

interface Usage {
  /** The mask of threads that have touched the cell. */
  users: number;
  written: boolean;
  /** Whether a preemption was left out because the cell looked uncontended. */
  trusted: boolean;
}

/** Learns, over all the schedules of a search, which cells threads contend for. */
export class Contention {
  /** Set when a cell that was taken for uncontended turns out not to be. The search must then make another pass. */
  misjudged = false;
  readonly #cells = new Map<number, Usage>();

  learn(trace: Trace, fromStep: number): void {
    for (let step = fromStep; step < trace.length; step++) {
      const user = 1 << trace.get(step, Field.thread);
      visitFootprint(trace, step, (cell, writes) => {
        const usage = this.#cells.get(cell) ?? { users: 0, written: false, trusted: false };
        this.#cells.set(cell, usage);
        usage.users |= user;
        usage.written ||= writes;
        if (!usage.trusted || !isContended(usage)) return;
        usage.trusted = false;
        this.misjudged = true;
      });
    }
  }

  /**
   * Whether a step, already learnt, commutes with all that other threads might do just before it. A tracked access
   * does: a conflicting one that came between it and its thread's step before is a race in either order.
   */
  isPrivate(trace: Trace, step: number): boolean {
    const op = trace.get(step, Field.op);
    if (trace.has(step, Flag.sleeps | Flag.spins) || op === Op.timeout || op === Op.recheck) return false;
    const usages: Usage[] = [];
    visitFootprint(trace, step, (cell) => {
      if (cell < 0 || (op !== Op.read && op !== Op.write)) usages.push(this.#cells.get(cell) as Usage);
    });
    if (usages.some(isContended)) return false;
    for (const usage of usages) usage.trusted = true;
    return true;
  }
}

function isContended({ users, written }: Usage): boolean {
  return written && (users & (users - 1)) !== 0;
}
