// What `simulate` is given, and the settings that it comes to once it is checked and the defaults are filled in.
import type { Readable, Writable } from 'node:stream';
import type { Backend } from '../../sync/index.js';
import type { BundledLock, ModuleLocation } from '../../threads/index.js';
import type { ClockName, Timing } from '../players/game-time.js';
import type { StrategyName } from '../players/strategies/built-in.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import type { LockMode } from '../world/memory/locks.js';
import type { Pool } from './pool/pool.js';

/** One player of a game. */
export interface PlayerOptions {
  /** What the standings and the other players call it. No two players may share one. */
  readonly name: string;
  /** A built-in strategy, or the URL or path of a `.js` or `.ts` strategy module. Default: `random`. */
  readonly strategy?: StrategyName | (ModuleLocation & {});
  /** Anything cloneable, for the strategy to read as `turn.data`. */
  readonly data?: unknown;
}

/**
 * `free`: truly parallel. `turns`: round robin. `seeded`: one thread at a time, switching in mid-move as the seed
 * decides. Under the last two, one seed gives one result.
 */
export type ScheduleName = 'free' | 'turns' | 'seeded';

/** Your own schedule. It runs on the main thread, and one player moves at a time. */
export interface Schedule {
  /** Chooses who moves next among the players who still have moves. */
  next(readyNames: readonly string[]): string | undefined | Promise<string | undefined>;
}

/** Options of `simulate`. */
export interface SimulateOptions {
  /** At least one. Under `turns` they move in this order. */
  readonly players: readonly PlayerOptions[];
  /** Default: the bundled world. */
  readonly world?: WorldDefinition;
  /** For each player. Default: 10. */
  readonly moves?: number;
  /** The size of a backpack. Default: 5. */
  readonly slots?: number;
  /** Default: a fresh one, which the result's `settings` give. */
  readonly seed?: number;
  /** Default: `free`. */
  readonly schedule?: ScheduleName | Schedule;
  /** How the world is locked: a built-in way, a bundled lock's name, or a `defineLock` module. Default: `adaptive`. */
  readonly lock?: LockMode | BundledLock | (ModuleLocation & {});
  /** `atomics` turns the locks' WebAssembly fast path off. Default: `wasm`. */
  readonly backend?: Backend;
  /** The URL or path of a `defineRules` module. */
  readonly rules?: ModuleLocation;
  /** How many threads the robots share. Default: one each, as far as the pool allows. Humans always have their own. */
  readonly threads?: number;
  /** Warm threads to play on. Default: threads that last for this game. */
  readonly pool?: Pool;
  /** Keeps each opened chest locked this long. Default: 0, or 300 when a human plays at a real terminal. */
  readonly holdMs?: number;
  /** A robot's pause between moves. Default: 0, or 500 when a human plays at a real terminal. */
  readonly thinkMs?: number;
  /** `exponential` makes `holdMs` and `thinkMs` the means of seeded draws. Default: `fixed`. */
  readonly timing?: Timing;
  /**
   * On the `virtual` clock nothing really sleeps: only holding, thinking and timeouts take time, and each thread has a
   * core. One seed then gives one world, one `elapsedMs` and one profile. Default: `real`.
   */
  readonly clock?: ClockName;
  /** Whether robots tell their moves on the terminal. Default: only when a human plays at a real terminal. */
  readonly narrate?: boolean;
  /** A player whose one move runs longer, not counting waits, is ended and `failed`. 0 is no limit. Default: 10,000. */
  readonly moveTimeoutMs?: number;
  /** How many items the world can come to hold. Default: room for up to 10,000 more than it starts with. */
  readonly maxItems?: number;
  /** Whether to record what the locks do, for the result's `locks` and `profile`. Default: false. */
  readonly profile?: boolean;
  /** Ends the game early. The result then has `cancelled` and the standings so far. */
  readonly signal?: AbortSignal;
  /** Where answers come from. Default: stdin. */
  readonly input?: Readable;
  /** Where players' lines and questions go. Default: stdout. */
  readonly output?: Writable;
}

/** All that is needed to run a game again: pass it to `simulate`. Modules are given by their URLs. */
export interface Settings {
  readonly seed: number;
  readonly players: readonly { readonly name: string; readonly strategy: string; readonly data?: unknown }[];
  readonly moves: number;
  readonly slots: number;
  /** `custom` stands for a schedule of your own, which must be given again. */
  readonly schedule: ScheduleName | 'custom';
  readonly lock: string;
  readonly backend: Backend;
  readonly rules?: string;
  /** How many threads the robots shared. Absent if there were no robots. */
  readonly threads?: number;
  readonly holdMs: number;
  readonly thinkMs: number;
  /** Absent in older results, whose timing was `fixed` and whose clock was `real`. */
  readonly timing?: Timing;
  readonly clock?: ClockName;
  readonly narrate: boolean;
  readonly moveTimeoutMs: number;
  readonly maxItems: number;
  /** Absent for the bundled world. */
  readonly world?: WorldDefinition;
}
