// Random priorities, for the choosers that use them. They take a chooser's first words: one for each thread, and a salt.
import { lowest } from '../execution/choice.js';
import { mix } from '../execution/trace.js';
import type { ChoicePoint } from './search.js';

/** Priorities are drawn below this. */
const PRIORITIES = 2 ** 30;
const SALT = 32;
/** The first word that is left for the chooser itself. */
export const FIRST_FREE_WORD = SALT + 1;

export function setPriority({ scratch }: ChoicePoint, thread: number, priority: number): void {
  scratch[thread] = priority;
}

export function drawPriority(point: ChoicePoint, thread: number): void {
  setPriority(point, thread, point.random.int(PRIORITIES));
}

export function drawAllPriorities(point: ChoicePoint): void {
  for (let thread = 0; thread < point.threads; thread++) drawPriority(point, thread);
  point.scratch[SALT] = point.scratch[0] as number;
}

/** The thread of the mask `ready` with the highest priority. */
export function highestThread({ scratch }: ChoicePoint, ready: number): number {
  let best = lowest(ready);
  for (let rest = ready & (ready - 1); rest !== 0; rest &= rest - 1) {
    const thread = lowest(rest);
    if ((scratch[thread] as number) > (scratch[best] as number)) best = thread;
  }
  return best;
}

/** A task's priority is a hash of its id, so it lasts while the task waits, and one that draws low waits long. */
export function highestTask(point: ChoicePoint, ids: readonly number[]): number {
  const salt = mix(point.scratch[SALT] as number, point.current());
  const priorities = ids.map((id) => mix(salt, id));
  return priorities.reduce((best, priority, at) => (priority > (priorities[best] as number) ? at : best), 0);
}
