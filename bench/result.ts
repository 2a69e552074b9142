// The result of a run, as plain data. `--json` prints it, and `--compare` reads it back.

export const RESULT_KIND = 'chestlock-bench';
export const RESULT_FORMAT = 1;

/** What one entrant did in one case. */
export interface Row {
  readonly name: string;
  /** The mean over the rounds. */
  readonly perSecond: number;
  /** Half the width of that mean's 95% confidence interval. */
  readonly marginPercent: number;
  /** `perSecond` in each round. */
  readonly rounds: readonly number[];
  /** The process's CPU time, for each operation. */
  readonly cpuNs?: number | undefined;
  /** Jain's index of the threads' shares: 1 when they are equal, 1/threads when one thread did everything. */
  readonly fairness?: number | undefined;
  readonly waitP50Ns?: number | undefined;
  readonly waitP99Ns?: number | undefined;
  readonly peakMb?: number | undefined;
  /** How somebody else's lock failed its check. Any other that fails ends the run. */
  readonly fault?: string | undefined;
}

export type Target = { readonly atLeast: number } | { readonly atMost: number };

/** A number worked out from the samples of one round, usually the ratio of two. */
export interface Figure {
  readonly name: string;
  readonly unit: 'x' | 'ms' | 'MB' | '/s';
  /** The median over the rounds. */
  readonly value: number;
  /** The least and the most in any round. Absent from a figure that isn't taken round by round. */
  readonly range?: readonly [number, number] | undefined;
  /** A bound to judge the value by. Format 1 has it, so files keep it, but nothing shows it or acts on it. */
  readonly target?: Target | undefined;
}

/** Where a case lies on a scaling curve. */
export interface CurvePoint {
  readonly title: string;
  readonly threads: number;
}

export interface CaseResult {
  /** The suite and the case, such as `locks/short/4`. */
  readonly id: string;
  readonly title: string;
  /** What is counted, in the plural. */
  readonly unit: string;
  readonly curve?: CurvePoint | undefined;
  readonly rows: readonly Row[];
  readonly skipped: readonly { readonly name: string; readonly reason: string }[];
  readonly figures: readonly Figure[];
}

export interface Machine {
  readonly node: string;
  readonly platform: string;
  readonly cpu: string;
  readonly cores: number;
  readonly memoryMb: number;
}

/** What is known before the first case runs. */
export interface RunHeader {
  readonly kind: typeof RESULT_KIND;
  readonly format: typeof RESULT_FORMAT;
  readonly chestlock: string;
  readonly startedAt: string;
  readonly machine: Machine;
  readonly durationMs: number;
  readonly rounds: number;
}

export interface BenchResult extends RunHeader {
  /** Whether a signal ended the run early. */
  readonly cancelled: boolean;
  readonly cases: readonly CaseResult[];
}
