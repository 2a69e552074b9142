import { lowest } from '../choice.js';
import { Actor, type Stage } from '../stage.js';

/** Picks threads during a schedule. It runs in whichever thread holds the baton, so all its state is on the stage. */
export interface Chooser {
  /** Runs before the schedule, which should take about `steps` steps. */
  begin?(stage: Stage, steps: number): void;
  /** One of the threads in the mask `ready`, which isn't empty. */
  choose(stage: Stage, ready: number): number;
}

/** How to run one schedule. */
export interface Plan {
  /** The choices to begin with. One that can't be made is passed over. */
  readonly script: readonly number[];
  /** Who chooses after them. Without one, no thread is preempted. */
  readonly chooser?: Chooser | undefined;
  /** The step from which, once the script is used up, threads take strict turns. By default it comes late. */
  readonly lockstepFrom?: number | undefined;
  /** How often an operation may repeat without effect before it counts as spinning. */
  readonly unroll: number;
  /** About how many steps the schedule will take. */
  readonly steps?: number | undefined;
  /** One step in this many kills a thread, while kills are left. */
  readonly killEvery?: number | undefined;
  /** One step in this many ends a timed sleep although other threads could run. */
  readonly expireEvery?: number | undefined;
}

/** Decides which schedules to try. It runs in the conductor, between schedules. */
export interface Search {
  /** The next schedule, or `undefined` if there is no point in another. */
  plan(): Plan | undefined;
  /** Looks at the schedule just run, which passed and is still on the stage. */
  learn(): void;
  /** Whether every schedule within the bound has been tried. */
  readonly complete: boolean;
}

/** Two turns of a loop show every point at which another thread could cut in. */
export const LEAST_UNROLL = 2;

/** Priorities are drawn below this. */
const PRIORITIES = 2 ** 30;

/** The thread of the mask `ready` with the highest priority. */
export function highestPriority(stage: Stage, ready: number): number {
  let best = lowest(ready);
  for (let rest = ready & (ready - 1); rest !== 0; rest &= rest - 1) {
    const thread = lowest(rest);
    if (stage.get(thread, Actor.priority) > stage.get(best, Actor.priority)) best = thread;
  }
  return best;
}

export function drawPriority(stage: Stage, thread: number): void {
  stage.set(thread, Actor.priority, stage.random.int(PRIORITIES));
}

export function drawAllPriorities(stage: Stage): void {
  for (let thread = 0; thread < stage.threads; thread++) drawPriority(stage, thread);
}
