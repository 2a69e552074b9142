// A game's profile. Its threads write to a recording of the game's own, so no other game or profile mixes with it.
import { pathToFileURL } from 'node:url';
import { isLibraryCode } from '../../package-files.js';
import { countProfile, homeThreads, LockTable, Recording, readProfile } from '../../sync/internal.js';
import { UserLocks } from '../world/memory/user-locks.js';
import type { GameResult } from './result.js';
import type { RunningGame } from './running-game.js';
import { toVirtualProfile } from './virtual-game.js';

/** How many pairs of a thread and a lock are told apart: enough for 16 threads that each visit 130,000 places. */
const ROWS = 2 ** 21;
/** The events that a game keeps, in equal shares for its threads. */
const EVENTS = 200_000;
const PLAYERS_NAMED = 3;

/** A dropped buffer is freed only after every thread that saw it has collected garbage, so these are used again. */
const spareRecordings: Recording[] = [];

/** The world's locks, if there is one for each place and person. */
export function separateLocks({ locks }: RunningGame): LockTable | UserLocks | undefined {
  return locks instanceof LockTable || locks instanceof UserLocks ? locks : undefined;
}

/** The line to name for a lock of the game is a strategy's or a rule's, the built-in ones included, not the engine's. */
function isPlayersFile(file: string): boolean {
  const { href } = pathToFileURL(file);
  return isLibraryCode(href) ? href.includes('/players/strategies/') : !href.includes('/node_modules/');
}

function nameOfGroup(players: RunningGame['groups'][number] = []): string {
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

  start(game: RunningGame, totalsOnly: boolean): void {
    // The world's locks are named afterwards, which spares the players.
    this.#recording.open(
      homeThreads,
      { eventsPerThread: totalsOnly ? 0 : Math.floor(EVENTS / game.groups.length), totalsOnly },
      separateLocks(game)?.key,
    );
  }

  /** The result of a game that is at rest, with its profile. */
  addTo(result: GameResult, { board, locks, groups, eventSchedule }: RunningGame): GameResult {
    const startMs = eventSchedule ? 0 : board.startMs;
    const recorded = readProfile(this.#recording, {
      startMs,
      endMs: startMs + result.elapsedMs,
      describeLock: (index) => ({ name: locks.nameOf(index), place: result.world.places[index]?.id }),
      isUserFile: isPlayersFile,
      nameOfLabel: (group) => nameOfGroup(groups[group]),
    });
    const profile = eventSchedule ? toVirtualProfile(recorded, board) : recorded;
    return { ...result, locks: profile.locks, profile };
  }

  /** Every task must have ended. */
  dispose(): void {
    countProfile(homeThreads, -1);
    spareRecordings.push(this.#recording);
  }
}
