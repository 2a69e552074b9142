// What passes between the main thread and a group's thread, apart from shared memory.
import type { MessagePort } from 'node:worker_threads';
import type { ErrorData } from '../../errors.js';
import type { CalendarHandle, SeededScheduleHandle } from '../../runtime/internal.js';
import type { MutexHandle } from '../../sync/index.js';
import type { BacklogHandle } from '../terminal/backlog.js';
import type { RingHandle } from '../terminal/ring.js';
import type { WorldMemory } from '../world/engine.js';
import type { LocksHandle } from '../world/memory/locks.js';
import type { UserLocksMemory } from '../world/memory/user-locks.js';
import type { BoardHandle } from './board.js';
import type { ClockName, Timing } from './game-time.js';

/** The settings that a player's thread needs. */
export interface PlaySettings {
  readonly seed: number;
  readonly moves: number;
  readonly slots: number;
  readonly holdMs: number;
  readonly thinkMs: number;
  readonly clock: ClockName;
  readonly timing: Timing;
  readonly narrate: boolean;
  /**
   * How a group finds its next player. `main`: a user's schedule grants each turn. A `seeded` game is `free` in this.
   */
  readonly order: 'free' | 'turns' | 'main';
}

/** What the groups of a game on the virtual clock share. */
export interface VirtualHandle {
  readonly calendar: CalendarHandle;
  /** The shared memory in the players' `data`. It is sent with them, so in each thread these are the very same objects. */
  readonly dataBuffers: readonly SharedArrayBuffer[];
  readonly waitNotes: SharedArrayBuffer;
}

/** What all the groups of a game share. */
export interface GameHandle {
  readonly settings: PlaySettings;
  readonly board: BoardHandle;
  readonly world: WorldMemory;
  readonly locks: LocksHandle | ({ readonly mode: 'module'; readonly href: string } & UserLocksMemory);
  /** The URL of the rules module. */
  readonly rules: string | undefined;
  readonly terminalLock: MutexHandle;
  readonly ring: RingHandle;
  /** Where lines wait while the terminal is held, if a human plays among free threads. */
  readonly backlog: BacklogHandle | undefined;
  /** The memory of the log of openings, if waits for chests are told. */
  readonly openings: SharedArrayBuffer | undefined;
  /** On the virtual clock. */
  readonly virtual: VirtualHandle | undefined;
  /** When profiling: the words of the game's own recording. */
  readonly recording: Int32Array<SharedArrayBuffer> | undefined;
}

/** A player, as the thread that runs it is told of it. */
export interface AssignedPlayer {
  /** Its index on the board, and among the world's people. */
  readonly index: number;
  readonly name: string;
  /** The name of a built-in strategy, or a module's URL. */
  readonly strategy: string;
  readonly isHuman: boolean;
  readonly data: unknown;
}

/**
 * The strategy of the adventure's player, which `simulate` doesn't offer. They start with the `PLAYER` items, follow
 * forced exits for themselves, and the game ends for everybody when they leave it.
 */
export const ADVENTURER = 'adventurer';

/** The input of the pool task that runs one group: the players that share a thread. */
export interface GroupTask {
  readonly game: GameHandle;
  readonly group: number;
  readonly players: readonly AssignedPlayer[];
  /** Under the `seeded` schedule. A thread that replaces a dead one gets none, and runs freely. */
  readonly seededSchedule: SeededScheduleHandle | undefined;
  /** Leads to a `MainThread`, through comlink. */
  readonly port: MessagePort;
}

/** What a group returns: the fault that kept the game from starting, if there was one. */
export type GroupResult = ErrorData | undefined;

/** The main thread's services. All are rare: no message crosses threads on a robot's move. */
export interface MainThread {
  ask(question: string, completions: readonly string[]): Promise<string | undefined>;
  reportFailure(player: number, error: ErrorData): Promise<void>;
  /** On the virtual clock: no thread can ever run again. */
  reportStall(): Promise<void>;
}
