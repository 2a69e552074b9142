/**
 * - `assertion`: a thread or `check` had an uncaught error or an unhandled rejection.
 * - `deadlock`: threads sleep that nothing will wake, or a function's promise can never settle.
 * - `step-limit`: threads spin or retry for ever, or the scenario is longer than `maxSteps`.
 * - `race`: nothing orders two conflicting accesses to shared memory, at least one of them plain.
 * - `unreached`: no schedule reached a label of `mustReach`. There is no schedule to show or replay.
 */
export type FailureKind = 'assertion' | 'deadlock' | 'step-limit' | 'race' | 'unreached';

/** One operation of a failing schedule. */
export interface Step {
  readonly thread: string;
  /** As the trace writes it, such as `load(gold[0])`, `vault.lock()` or `anyTime(save)`. */
  readonly operation: string;
  /** What it returned, as exact text. */
  readonly result?: string;
  /** Where it is in your code: a path, or a URL that is not a file's. */
  readonly file?: string;
  readonly line?: number;
  /** Its entry for the `steps` option, where that is more than the thread's name. */
  readonly entry?: string;
}

/** A schedule that shows a bug, shrunk to few switches. */
export interface Failure {
  readonly kind: FailureKind;
  /** What went wrong, naming threads, locks and source lines. */
  readonly message: string;
  /** Runs this very schedule again, in any process, as the `replay` option. */
  readonly replay: string;
  /** The steps as text for people, with a column for each thread. */
  readonly trace: string;
  /** The same as data, with every operation inside a primitive. */
  readonly steps: readonly Step[];
  /** How often the schedule takes the turn from a thread that could have gone on. */
  readonly preemptions: number;
}

/** The schedules that a complete search has covered. */
export interface Bound {
  /** How often a schedule took the turn from a thread that could have gone on, at most. */
  readonly maxPreemptions: number;
  /** How many threads a schedule killed, at most. */
  readonly maxKills: number;
  /** A loop with more operations than this and no effect was taken to wait. */
  readonly maxSpins: number;
}

/** No schedule that was tried failed. */
export interface Passed {
  readonly status: 'passed';
  /** How many schedules were tried. */
  readonly schedules: number;
  /** The `seed` option, which repeats the search. */
  readonly seed: number;
  /** True only if no schedule within `bound` was left out, other than for an equivalent one. */
  readonly complete: boolean;
  readonly bound: Bound;
  /** What else the pass takes for granted about this scenario, as sentences. */
  readonly assumptions: readonly string[];
}

/** A schedule failed. */
export interface Failed {
  readonly status: 'failed';
  /** How many schedules were tried, the failing one included. */
  readonly schedules: number;
  /** The `seed` option, which repeats the search. */
  readonly seed: number;
  readonly failure: Failure;
}

/** What a search found. */
export type Outcome = Passed | Failed;
