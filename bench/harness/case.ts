// What a suite is made of. A case is one piece of work, and its entrants take turns at it, round after round.
import { ChestlockError } from '../../lib/errors.js';
import type { CaseResult, CurvePoint, Figure } from '../result.js';
import type { Scope } from './scope.js';
import type { Waits } from './waits.js';

/** One timed run. */
export interface Sample {
  readonly count: number;
  readonly ms: number;
  readonly cpuMs?: number;
  readonly fairness?: number;
  readonly peakMb?: number;
  readonly waits?: Waits;
  readonly fault?: string;
}

/** An entrant that is warm and ready. */
export interface Runner {
  sample(round: number): Promise<Sample>;
  /** A pass of its own after the rounds, since timing each wait would slow them. */
  timeWaits?(): Promise<Waits>;
}

export interface Context {
  /** About how long a sample should last, where the case doesn't fix the amount of work. */
  readonly durationMs: number;
  /** Ends with the case. */
  readonly scope: Scope;
  /** Ends with the suite, for threads that its cases share. */
  readonly suiteScope: Scope;
  readonly signal: AbortSignal;
}

export interface Entrant {
  readonly name: string;
  /** Why it can't enter this case, where that is known beforehand. It is then shown as skipped. */
  readonly barred?: string | undefined;
  /** Starts it and warms it up, or throws `Unavailable`. */
  start(context: Context): Promise<Runner>;
}

/** How to work a figure out. It is left out when one of its entrants didn't run. */
export interface Formula extends Pick<Figure, 'name' | 'unit' | 'target'> {
  readonly entrants: readonly string[];
  /** Is given one sample of each of `entrants`, all from one round. */
  value(...samples: Sample[]): number;
  /** Takes it once, from all the rounds added together, as a percentile needs. */
  readonly isPooled?: boolean;
}

export interface Case {
  /** Within its suite, such as `short/4`. */
  readonly name: string;
  readonly title: string;
  readonly unit: string;
  readonly curve?: CurvePoint;
  readonly entrants: readonly Entrant[];
  readonly formulas: readonly Formula[];
}

/** Nanoseconds of work with the lock held, and between one release and the next attempt. */
export interface Work {
  readonly insideNs: number;
  readonly outsideNs: number;
}

/** A lock that the user has asked for. */
export interface AddedLock {
  /** Its row. */
  readonly name: string;
  /** A `Mutex` policy, or the URL of a `defineLock` module. */
  readonly lock: string;
  readonly maxThreads?: number | undefined;
}

/** The choices that decide which cases and entrants a suite has. */
export interface Choices {
  readonly full?: boolean | undefined;
  readonly threads?: readonly number[] | undefined;
  readonly works?: readonly Work[] | undefined;
  readonly addedLocks?: readonly AddedLock[] | undefined;
}

export interface Suite {
  cases(choices: Choices): Case[];
  /** A last entry made of figures that span its cases. */
  conclude?(results: readonly CaseResult[]): CaseResult | undefined;
}

/** An entrant's `barred`, for a lock in a case of `threads` threads. */
export function barredBy({ maxThreads }: Pick<AddedLock, 'maxThreads'>, threads: number): string | undefined {
  return maxThreads !== undefined && threads > maxThreads ? `it allows at most ${maxThreads} threads` : undefined;
}

/** An entrant can't run here. The message says why. */
export class Unavailable extends Error {}

/** The error for a run that gave a wrong answer, or none, so that its time means nothing. */
export function failedRun(cause: string): ChestlockError {
  return new ChestlockError('ERR_BENCH_FAILED', cause);
}
