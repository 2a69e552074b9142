import type { CellSetup } from './contention.js';
import type { ContentionMeans } from './contention-tally.js';
import type { Interval } from './intervals.js';
import type { Prediction } from './theory.js';

/** How one strategy did in one cell. The intervals are for 95%, and count a seed, not a game, as one trial. */
export interface StrategySummary {
  readonly name: string;
  /** The games that it played in. */
  readonly games: number;
  /** Those that no other strategy shared the win of. */
  readonly wins: number;
  /** Those whose win it shared with another. */
  readonly ties: number;
  /** How many of its players failed. They win nothing, and their money counts. */
  readonly failures: number;
  /** From 0 to 1. A tie counts for its share of the win. */
  readonly winRate: number;
  readonly winInterval: Interval;
  /** For one player. */
  readonly meanMoney: number;
  /** Absent with only one seed. */
  readonly moneyInterval?: Interval;
}

/**
 * The games with one value from each of the sweep's lists. It counts only the seeds that have all their line-ups. In a
 * contention sweep it also has its setup, and the means of its games' figures.
 */
export interface CellSummary extends Partial<Omit<CellSetup, 'model'>>, ContentionMeans {
  readonly players: number;
  readonly lock: string;
  readonly seeds: number;
  readonly games: number;
  readonly failedAudits: number;
  /** Of one game. Only under `free`, on the virtual clock or with a profile. */
  readonly meanElapsedMs?: number;
  /** What queueing theory expects, where it applies. */
  readonly theory?: Prediction;
  /** The highest win rate first. */
  readonly strategies: readonly StrategySummary[];
}

/** What a sweep found, as plain data. It depends on the games alone, not on their order or on who played them when. */
export interface SweepSummary {
  /** The version of this shape. */
  readonly format: 1;
  /** The id that each of its games has. */
  readonly sweep: string;
  /** How many games are done, resumed ones included. */
  readonly games: number;
  /** How many are not: of the shard for `sweep`, of the whole grid for `mergeSweeps`. */
  readonly missing: number;
  /** How many records repeated a game. Only the first counts. */
  readonly duplicates: number;
  readonly failedPlayers: number;
  readonly failedAudits: number;
  /** The lowest-numbered game with a failed player or audit. */
  readonly firstFault?: { readonly game: number; readonly seed: number; readonly message: string };
  readonly cells: readonly CellSummary[];
}
