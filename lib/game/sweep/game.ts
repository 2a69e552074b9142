// What a sweep keeps of one game. A record stands alone, so files may be sorted, split and joined.
import { createHash } from 'node:crypto';
import { plainLine } from '../../text/index.js';
import type { GameResult, Standing } from '../scheduler/result.js';
import { CONTENTION_FIELDS, type Contention, pick } from './contention.js';

export const FORMAT = 1;
export const ID_LENGTH = 13;
export const CHECK_LENGTH = 9;
const LONGEST_MESSAGE = 300;

/** How one player of a sweep's game did. */
export interface SweepSeat {
  /** The name of the strategy. */
  readonly name: string;
  readonly money: number;
  readonly moves: number;
  readonly status: Standing['status'];
  /** Why they failed. */
  readonly error?: string;
}

/** One game of a sweep: a line of its JSON Lines file. Only a contention sweep's has the fields of `Contention`. */
export interface SweepGame extends Contention {
  /** The version of this shape. */
  readonly format: 1;
  /** Stands for the grid and all else that decides the games. */
  readonly sweep: string;
  /** Its number in the grid, from 1 to `games`. */
  readonly game: number;
  /** How many games the grid has, in all shards. */
  readonly games: number;
  readonly seed: number;
  readonly players: number;
  readonly lock: string;
  /** How many games this seed has in this cell. */
  readonly lineUps: number;
  /** Only under `free`, on the virtual clock or with a profile, so that other records repeat exactly. */
  readonly elapsedMs?: number;
  readonly audit: 'ok' | 'failed';
  /** In the order in which they move. */
  readonly seats: readonly SweepSeat[];
  /** A checksum, which shows when an editor or a spreadsheet has changed a value. */
  readonly check: string;
}

/** A game's place in its grid. */
export type GamePlace = Pick<SweepGame, 'sweep' | 'game' | 'games' | 'seed' | 'players' | 'lock' | 'lineUps'>;

/** A short hash. It starts with a letter, so that no spreadsheet takes it for a number. */
export function digest(letter: string, text: string, length: number): string {
  return (letter + createHash('sha256').update(text).digest('hex')).slice(0, length);
}

/** Some systems save an accent apart from its letter. A damaged file may have anything in a name's place. */
function composed(name: unknown): string {
  return String(name).normalize();
}

/**
 * Puts a record's fields in their order, and adds its checksum. That leaves out the messages, which count for nothing.
 */
export function withChecksum(fields: Omit<SweepGame, 'format' | 'check'>): SweepGame {
  const { sweep, game, games, seed, players, lineUps, elapsedMs, audit } = fields;
  const lock = composed(fields.lock);
  const head = {
    sweep,
    game,
    games,
    seed,
    players,
    lock,
    lineUps,
    ...(elapsedMs !== undefined && { elapsedMs }),
    audit,
    ...pick({ ...fields, busiestLock: fields.busiestLock && composed(fields.busiestLock) }, CONTENTION_FIELDS),
  };
  const scores = fields.seats.map(({ name, money, moves, status }) => ({ name: composed(name), money, moves, status }));
  const seats = scores.map((score, seat) => {
    const error = fields.seats[seat]?.error;
    return error ? { ...score, error: plainLine(String(error).slice(0, LONGEST_MESSAGE)).trim() } : score;
  });
  return { format: FORMAT, ...head, seats, check: digest('c', JSON.stringify([head, scores]), CHECK_LENGTH) };
}

/** `names` are those of the strategies, seat by seat. */
export function recordGame(
  fields: GamePlace & Contention & Pick<SweepGame, 'elapsedMs'>,
  names: readonly string[],
  result: GameResult,
): SweepGame {
  const standings = new Map(result.standings.map((standing) => [standing.name, standing]));
  const seats = result.settings.players.map((player, seat): SweepSeat => {
    const { money, moves, status, error } = standings.get(player.name) as Standing;
    return { name: names[seat] as string, money, moves, status, error: error?.message };
  });
  return withChecksum({ ...fields, audit: result.audit.ok ? 'ok' : 'failed', seats });
}

/** The richest of the players who didn't fail. They share the win. */
export function winnersOf({ seats }: SweepGame): Set<SweepSeat> {
  const standing = seats.filter(({ status }) => status !== 'failed');
  const most = Math.max(...standing.map(({ money }) => money));
  return new Set(standing.filter(({ money }) => money === most));
}
