import type { ErrorData } from '../../errors.js';
import type { LockProfile, Profile } from '../../sync/index.js';
import { Status } from '../players/board.js';
import { type Audit, audit } from '../world/audit.js';
import { type PersonSnapshot, snapshot, type WorldSnapshot } from '../world/snapshot.js';
import type { Item } from '../world/views.js';
import type { Settings } from './options.js';
import type { RunningGame } from './running-game.js';

/** How one player did. */
export interface Standing {
  /** By money, from 1. Ties share a rank. */
  readonly rank: number;
  readonly name: string;
  /** Node's id of the last thread that they ran on; 0 if they never had one. The virtual clock counts threads from 1. */
  readonly threadId: number;
  readonly moves: number;
  readonly money: number;
  /** What was left in the backpack. It scores nothing. */
  readonly items: readonly Item[];
  /** `quit` is also the status of those who were still playing when the game was cancelled. */
  readonly status: 'finished' | 'quit' | 'failed';
  /** Why they failed. */
  readonly error?: ErrorData;
}

/** The result of a game, as plain data. `chestlock play --json` prints it. */
export interface GameResult {
  /** The version of this shape. */
  readonly format: 1;
  readonly settings: Settings;
  /** Whether a signal ended the game early. */
  readonly cancelled: boolean;
  readonly totalMoves: number;
  /** From the start signal to the last move, on the clock that `settings` name. */
  readonly elapsedMs: number;
  /** Winner first. */
  readonly standings: readonly Standing[];
  readonly audit: Audit;
  /** The world at the end. The players are its first people. */
  readonly world: WorldSnapshot;
  /** When profiling: the same as `profile.locks`. */
  readonly locks?: readonly LockProfile[];
  /** When profiling. */
  readonly profile?: Profile;
}

function rank(unranked: Omit<Standing, 'rank'>[]): Standing[] {
  let rank = 0;
  return unranked
    .sort((a, b) => b.money - a.money)
    .map((standing, index, sorted) => {
      if (standing.money !== sorted[index - 1]?.money) rank = index + 1;
      return { rank, ...standing };
    });
}

/** Reads the result out of a game whose threads have all stopped. */
export function collectResult(
  { board, engine, groups, eventSchedule }: RunningGame,
  settings: Settings,
  errors: ReadonlyMap<number, ErrorData>,
  wasSignalled: boolean,
): GameResult {
  const world = snapshot(engine);
  const standings = settings.players.map((_, player): Omit<Standing, 'rank'> => {
    const { name, money, items } = world.people[player] as PersonSnapshot;
    const threadId = eventSchedule ? board.groupOf(player) + 1 : board.threadOf(player);
    const figures = { name, threadId, moves: board.movesOf(player), money, items };
    const error = errors.get(player);
    if (error !== undefined) return { ...figures, status: 'failed', error };
    return { ...figures, status: board.statusOf(player) === Status.finished ? 'finished' : 'quit' };
  });
  const endMs = Math.max(...groups.map((_, group) => board.group(group).endMs));
  return {
    format: 1,
    settings,
    cancelled: wasSignalled,
    totalMoves: standings.reduce((sum, { moves }) => sum + moves, 0),
    elapsedMs: eventSchedule?.nowMs ?? (board.startMs === 0 ? 0 : Math.max(0, endMs - board.startMs)),
    standings: rank(standings),
    audit: audit(engine),
    world,
  };
}
