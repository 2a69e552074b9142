// A game's profile. Its threads write to a recording of the game's own, so no other game or profile mixes with it.
import { homeThreads } from '../sync/home.js';
import { LockTable } from '../sync/lock-table.js';
import { Recording } from '../sync/profile-memory.js';
import { readProfile } from '../sync/profile-reader.js';
import { countProfile } from '../sync/profile-switch.js';
import { UserLocks } from '../world/user-locks.js';
import type { GameResult } from './result.js';
import type { Stage } from './stage.js';

/** How many pairs of a thread and a lock are told apart: enough for 16 threads that each visit 130,000 places. */
const ROWS = 2 ** 21;
/** The events that a game keeps, in equal shares for its threads. */
const EVENTS = 200_000;
const PLAYERS_NAMED = 3;

/** A dropped buffer is freed only after every thread that saw it has collected garbage, so these are used again. */
const spareRecordings: Recording[] = [];

/** The world's locks, if there is one for each place and person. */
export function separateLocks({ locks }: Stage): LockTable | UserLocks | undefined {
  return locks instanceof LockTable || locks instanceof UserLocks ? locks : undefined;
}

function nameOfSeat(players: Stage['seats'][number] = []): string {
  const names = players.slice(0, PLAYERS_NAMED).map(({ name }) => name);
  const more = players.length - names.length;
  return names.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export class GameProfiler {
  readonly #recording = spareRecordings.pop() ?? Recording.create(ROWS);

  constructor() {
    countProfile(homeThreads, 1);
  }

  /** For the game's handle. */
  get words(): Int32Array<SharedArrayBuffer> {
    return this.#recording.words;
  }

  start(stage: Stage): void {
    // The world's locks are named afterwards, which spares the players.
    this.#recording.open(homeThreads, Math.floor(EVENTS / stage.seats.length), separateLocks(stage)?.key);
  }

  /** The result of a game that is at rest, with its profile. */
  addTo(result: GameResult, { board, locks, seats }: Stage): GameResult {
    const profile = readProfile(this.#recording, {
      startMs: board.startMs,
      endMs: board.startMs + result.elapsedMs,
      describeLock: (index) => ({ name: locks.nameOf(index), place: result.world.places[index]?.id }),
      nameOfLabel: (seat) => nameOfSeat(seats[seat]),
    });
    return { ...result, locks: profile.locks, profile };
  }

  /** Every task must have ended. */
  dispose(): void {
    countProfile(homeThreads, -1);
    spareRecordings.push(this.#recording);
  }
}
