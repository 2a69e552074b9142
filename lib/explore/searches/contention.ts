import { Field, Flag, Op, type Trace } from '../execution/trace.js';
import { visitFootprint } from './footprint.js';

/** What these can do depends on time, or on what other threads have sent, or they give another thread a task. */
const NEVER_PRIVATE = [Op.timeout, Op.recheck, Op.offer, Op.task, Op.post, Op.close];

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
  /** Once a schedule's end has dropped a timer, it matters when each thread finishes, or goes back to listening. */
  #finishingMatters = false;

  learn(trace: Trace, fromStep: number): void {
    for (let step = fromStep; step < trace.length; step++) {
      if (!this.#finishingMatters && trace.has(step, Flag.dropsTimer)) this.#finishingMatters = this.misjudged = true;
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

  /** Whether a step, already learnt, commutes with all that other threads might do just before it. */
  isPrivate(trace: Trace, step: number): boolean {
    if (trace.has(step, Flag.sleeps | Flag.spins) || NEVER_PRIVATE.includes(trace.get(step, Field.op))) return false;
    if (this.#finishingMatters && trace.has(step, Flag.finishes | Flag.idles)) return false;
    const usages: Usage[] = [];
    visitFootprint(trace, step, (cell) => void usages.push(this.#cells.get(cell) as Usage));
    if (usages.some(isContended)) return false;
    for (const usage of usages) usage.trusted = true;
    return true;
  }
}

function isContended({ users, written }: Usage): boolean {
  return written && (users & (users - 1)) !== 0;
}
