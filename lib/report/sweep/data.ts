// What the page of a sweep is given.

export interface Point {
  readonly x: number;
  readonly y: number;
  /** For 95%. */
  readonly interval?: readonly [low: number, high: number] | undefined;
}

export interface Series {
  readonly label: string;
  readonly points: readonly Point[];
  /** Empty where the theory doesn't apply. */
  readonly theory: readonly Point[];
}

export interface Plot {
  /** Also the name of its file. */
  readonly id: string;
  readonly title: string;
  readonly caption: string;
  readonly xTitle: string;
  readonly yTitle: string;
  /** Whether its values go from 0 to 1. */
  readonly isShare: boolean;
  /** What the legend calls the theory. */
  readonly theoryName: string;
  readonly series: readonly Series[];
}

export interface SweepPageData {
  /** A sentence for each series. */
  readonly verdicts: readonly string[];
  /** What went wrong, or makes the figures doubtful. */
  readonly warnings: readonly string[];
  readonly method: string;
  readonly plots: readonly Plot[];
  readonly titles: readonly string[];
  /** For each column, what a row is sorted by and what it shows. */
  readonly rows: readonly (readonly (readonly [value: number | string, text: string])[])[];
}
