// What a contention sweep keeps of a game, beyond who won.
import { plainLine } from '../../text/index.js';
import type { ClockName, Timing } from '../players/game-time.js';
import type { SteadyState } from '../players/steady-state.js';
import type { GameResult } from '../scheduler/result.js';

/** What tells a cell of a contention sweep from the others with as many players and the same lock. */
export interface CellSetup {
  readonly holdMs: number;
  readonly thinkMs: number;
  readonly places: number;
  readonly threads: number;
  readonly timing: Timing;
  /** `queue` if every move takes the one chest's lock once, on a thread of the player's own. Then the theory applies. */
  readonly model?: 'queue';
  readonly clock: ClockName;
}

/** How players contended. The steady state is from when the first has made a tenth of their moves until the first leaves. */
export interface ContentionFigures {
  /** Of all players together, in the steady state. Absent if the game was not timed, or took no time. */
  readonly movesPerSecond?: number;
  /** How long a move waited for locks, in the steady state. It and the rest are there only if the game was profiled. */
  readonly meanWaitMs?: number;
  /** Of the waits that began in the steady state. */
  readonly longestWaitMs?: number;
  /** Jain's index of the players' moves when the first leaves: 1 if all had made as many, 1/n if one had made them all. */
  readonly fairness?: number;
  /** The name of the lock that was waited for longest, or if none was, held longest. */
  readonly busiestLock?: string;
  /** The share of the steady state for which it was held: its hold for each move, times the throughput. */
  readonly utilisation?: number;
}

export type Contention = Partial<CellSetup> & ContentionFigures;

/** The figures that a cell has the mean of. */
export const MEASURES = ['movesPerSecond', 'meanWaitMs', 'longestWaitMs', 'utilisation', 'fairness'] as const;
export type Measure = (typeof MEASURES)[number];

export const SETUP_FIELDS = ['holdMs', 'thinkMs', 'places', 'threads', 'timing', 'model', 'clock'] as const;
/** In a record's order. `clock` is last, and has only two values, so that a CSV row that was cut anywhere shows it. */
export const CONTENTION_FIELDS = [...MEASURES, 'busiestLock', ...SETUP_FIELDS] as const;

/** Those of these fields that `record` has, in this order. */
export function pick<Fields extends object, Key extends keyof Fields>(
  record: Fields,
  keys: readonly Key[],
): Pick<Fields, Key> {
  return Object.fromEntries(keys.flatMap((key) => (record[key] === undefined ? [] : [[key, record[key]]]))) as Pick<
    Fields,
    Key
  >;
}

const LONGEST_NAME = 100;
const MS_PER_SECOND = 1000;

/** A spreadsheet keeps this many digits, even if it saves what it shows. */
const rounded = (value: number): number => Number(value.toPrecision(6));

/** A game too short to have a steady state counts whole. */
function wholeGame({ elapsedMs, totalMoves, standings, locks = [] }: GameResult): SteadyState {
  const squares = standings.reduce((sum, { moves }) => sum + moves * moves, 0);
  const waitedMs = locks.reduce((sum, { waitMs }) => sum + waitMs, 0);
  const longestWaitMs = locks.reduce((longest, { wait }) => Math.max(longest, wait.longestMs), 0);
  return {
    elapsedMs,
    moves: totalMoves,
    waitedMs,
    longestWaitMs,
    fairness: totalMoves ** 2 / (standings.length * squares),
  };
}

export function measureContention(result: GameResult, steadyState: SteadyState | undefined): ContentionFigures {
  const { elapsedMs, moves, waitedMs, longestWaitMs, fairness } = steadyState ?? wholeGame(result);
  if (elapsedMs === 0 || moves === 0) return {};
  const movesPerSecond = rounded((moves / elapsedMs) * MS_PER_SECOND);
  if (result.locks === undefined) return { movesPerSecond };
  const figures = {
    movesPerSecond,
    meanWaitMs: rounded(waitedMs / moves),
    longestWaitMs: rounded(longestWaitMs),
    fairness: rounded(fairness),
  };
  const [busiest] = result.locks.toSorted((a, b) => b.waitMs - a.waitMs || b.holdMs - a.holdMs);
  if (busiest === undefined) return figures;
  // A CSV can't keep an apostrophe at the start, where it marks text, nor tell an empty name from none.
  const name = plainLine(busiest.name.slice(0, LONGEST_NAME))
    .replace(/\p{Surrogate}/gu, '')
    .replace(/^[\s']+/, '')
    .trim();
  return {
    ...figures,
    busiestLock: name || '(unnamed)',
    utilisation: rounded(Math.min(1, (busiest.holdMs / result.totalMoves) * (moves / elapsedMs))),
  };
}
