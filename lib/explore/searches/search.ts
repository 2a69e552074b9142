// What a search is. It sees the steps of finished schedules and answers with plans, and knows nothing of how threads run.
import type { Random } from '../../random.js';
import type { Trace } from '../execution/trace.js';

/** Decides which schedules to try. It is asked between schedules. */
export interface Search {
  /** The next schedule, or `undefined` if there is no point in another. */
  plan(): Plan | undefined;
  /** Looks at the schedule that was just run, which passed. */
  learn(schedule: FinishedSchedule): void;
  /** Whether every schedule within the bound has been tried. */
  readonly complete: boolean;
}

/** What a search is made with. */
export interface SearchContext {
  readonly threads: number;
  readonly maxPreemptions: number;
  readonly maxKills: number;
  readonly maxSpins: number;
  /** The search's only source of chance, so that one seed gives one search. */
  readonly random: Random;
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
  /** How many operations a spinning thread repeats before it is set aside. The default is `maxSpins`. */
  readonly spins?: number | undefined;
  /** About how many steps the schedule will take. */
  readonly steps?: number | undefined;
  /** One step in this many kills a thread, while kills are left. */
  readonly killEvery?: number | undefined;
  /** One step in this many ends a timed sleep, or fires a timer, although something else could run. */
  readonly expireEvery?: number | undefined;
}

export interface FinishedSchedule {
  readonly trace: Trace;
  /** The step from which threads took strict turns, or -1. */
  readonly lockstepBegan: number;
  /** The `unroll` that would have left no spin loop to end by itself, or 0. */
  readonly unrollNeeded: number;
  /** Whether a loop was set aside that changes its own variables, and so may act differently at each turn. */
  readonly hasCountingLoop: boolean;
}

/** Chooses while a schedule runs, in whichever thread has the turn. So it keeps all its state in `point.scratch`. */
export interface Chooser {
  /** Runs before the schedule, which should take about `steps` steps. */
  begin?(point: ChoicePoint, steps: number): void;
  /** One of the threads in the mask `ready`, which isn't empty. */
  chooseThread(point: ChoicePoint, ready: number): number;
  /** An index into the ids of the current thread's tasks. A task keeps its id until it runs. */
  chooseTask(point: ChoicePoint, ids: readonly number[]): number;
}

/** What a chooser can see. */
export interface ChoicePoint {
  readonly threads: number;
  readonly random: Random;
  readonly scratch: Int32Array;
  /** The number of the step that is being chosen. */
  step(): number;
  /** The thread that ran last, or -1. */
  current(): number;
  /** Whether the order of two threads' next operations may matter. */
  conflict(one: number, other: number): boolean;
}

/** Two turns of a loop that keeps no count show every point at which another thread could cut in. */
export const LEAST_UNROLL = 2;
