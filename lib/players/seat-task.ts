// What passes between the main thread and a seat's thread, apart from shared memory.
import type { MessagePort } from 'node:worker_threads';
import type { SeededBatonHandle } from '../baton/seeded.js';
import type { ErrorData } from '../errors.js';
import type { MutexHandle } from '../sync/index.js';
import type { RingHandle } from '../terminal/ring.js';
import type { WorldMemory } from '../world/engine.js';
import type { LocksHandle } from '../world/locks.js';
import type { BoardHandle } from './board.js';

/** The settings that a player's thread needs. */
export interface PlaySettings {
  readonly moves: number;
  readonly slots: number;
  readonly holdMs: number;
  readonly thinkMs: number;
  readonly narrate: boolean;
  /** How a seat finds its next player. `main`: a user's schedule grants each turn. A `seeded` game is `free` in this. */
  readonly order: 'free' | 'turns' | 'main';
}

/** What all the seats of a game share. */
export interface GameHandle {
  readonly settings: PlaySettings;
  readonly board: BoardHandle;
  readonly world: WorldMemory;
  readonly locks: LocksHandle | { readonly mode: 'module'; readonly href: string; readonly buffer: SharedArrayBuffer };
  /** The URL of the rules module. */
  readonly rules: string | undefined;
  readonly terminalLock: MutexHandle;
  readonly ring: RingHandle;
  /** When profiling: the words of the game's own recording. */
  readonly recording: Int32Array<SharedArrayBuffer> | undefined;
}

export interface SeatedPlayer {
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

/** One thread's part in a game. */
export interface SeatTask {
  readonly game: GameHandle;
  readonly seat: number;
  readonly players: readonly SeatedPlayer[];
  /** Under the `seeded` schedule. A thread that replaces a dead one gets none, and runs freely. */
  readonly baton: SeededBatonHandle | undefined;
  /** Leads to a `Host`, through comlink. */
  readonly port: MessagePort;
}

/** What a seat returns: the fault that kept the game from starting, if there was one. */
export type SeatResult = ErrorData | undefined;

/** The main thread's services. All are rare: no message crosses threads on a robot's move. */
export interface Host {
  ask(question: string, completions: readonly string[]): Promise<string | undefined>;
  reportFailure(player: number, error: ErrorData): Promise<void>;
}
