import type { ModuleLocation } from '../../threads/index.js';
import type { StrategyName } from '../players/strategies/built-in.js';
import type { PlayerOptions, ScheduleName, SimulateOptions } from '../scheduler/options.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import type { SweepGame } from './game.js';

/** The options of `simulate` that a sweep gives to each game as they stand. */
export const GAME_OPTIONS = [
  'moves',
  'slots',
  'backend',
  'rules',
  'timing',
  'clock',
  'moveTimeoutMs',
  'maxItems',
] as const;

/** JSON Lines, with a line for each game, or CSV, with a row for each player of each game. */
export type SweepFormat = 'jsonl' | 'csv';

/** Options of `mergeSweeps`. */
export interface MergeSweepsOptions {
  /** A new file to hold all the games, each once. */
  readonly out?: string | URL;
  /** Default: `csv` if the name of `out` ends in `.csv`, else `jsonl`. */
  readonly format?: SweepFormat;
}

/** Options of `sweep`. */
export interface SweepOptions extends Pick<SimulateOptions, (typeof GAME_OPTIONS)[number] | 'pool'> {
  /**
   * Who competes: built-in names, modules, or either with a name and data. Default: the built-in robots, or `random`
   * alone if `playerCounts` are given for the virtual clock.
   */
  readonly strategies?: readonly (StrategyName | (ModuleLocation & {}) | PlayerOptions)[];
  /** How many players a game has. Default: as many as there are strategies. */
  readonly playerCounts?: readonly number[];
  /** Default: `adaptive` alone. */
  readonly locks?: readonly NonNullable<SimulateOptions['lock']>[];
  /** One world, or several with different numbers of places. Default: the bundled world. */
  readonly world?: WorldDefinition | readonly WorldDefinition[];
  /** How long each opened chest stays locked: one time, or a list. Default: 0. */
  readonly holdMs?: number | readonly number[];
  /** A robot's pause between moves: one time, or a list. Default: 0. */
  readonly thinkMs?: number | readonly number[];
  /** Whether to profile each game, for the waits and the busiest lock. On the real clock that slows it. Default: false. */
  readonly profile?: boolean;
  /**
   * How many seeds. Each is played in every cell of the grid, with every line-up. A sweep in `out` that had fewer is
   * continued. Default: 100.
   */
  readonly seeds?: number;
  /** The others follow it. Default: 1. */
  readonly firstSeed?: number;
  /** Default: `turns`, or `free` on the virtual clock. */
  readonly schedule?: ScheduleName;
  /** How many threads one game's players share: one count, or a list. Default: 1 under `turns`, else one each. */
  readonly threads?: number | readonly number[];
  /** How many games run at once. Default: 1 under `free` on the real clock, else one for each core. */
  readonly jobs?: number;
  /** Plays only every `count`th seed. `index` is from 1 to `count`. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** The file that games are added to as they finish. Those that it already holds aren't played again. */
  readonly out?: string | URL;
  /** Default: what `out` already is, else `csv` if its name ends in `.csv`, else `jsonl`. */
  readonly format?: SweepFormat;
  /** Hears of each game that this call plays, once it is saved. `done` includes resumed games. A promise is awaited. */
  readonly onGame?: (game: SweepGame, progress: { readonly done: number; readonly total: number }) => unknown;
  /** Ends the sweep early. The summary then counts the unfinished games as `missing`. */
  readonly signal?: AbortSignal;
}
