import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { Readable, Writable } from 'node:stream';
import { clock } from '../../threads/index.js';
import { askForSteadyState, type SteadyState, steadyStateOf } from '../players/steady-state.js';
import { loadGameLock } from '../scheduler/game-locks.js';
import type { Settings, SimulateOptions } from '../scheduler/options.js';
import type { ThreadPool } from '../scheduler/pool/pool.js';
import type { GameResult } from '../scheduler/result.js';
import { groupCount } from '../scheduler/settings.js';
import { type GameWatcher, playGame } from '../scheduler/simulate.js';
import { type Cell, isTimed } from './cells.js';
import { measureContention } from './contention.js';
import { recordGame, type SweepGame } from './game.js';
import type { Grid, PlannedGame } from './grid.js';

/** How long a cell's games are played unrecorded, so that the threads have compiled their code. */
const WARM_UP_MS = 200;
const WARM_UP_MS_A_THREAD = 50;
const WARM_UP_LOOK_MS = 20;

/** Plays a grid's games on one pool. Nobody is at their terminal: lines go nowhere, and questions get no answer. */
export class GridPlayer {
  readonly #pool: ThreadPool;
  readonly #grid: Grid;
  readonly #signal: AbortSignal | undefined;
  readonly #warmUps = new Map<Cell, Promise<void>>();
  readonly #streams = { input: Readable.from([]), output: new Writable({ write: (_text, _encoding, done) => done() }) };

  constructor(pool: ThreadPool, grid: Grid, signal: AbortSignal | undefined) {
    this.#pool = pool;
    this.#grid = grid;
    this.#signal = signal;
  }

  /**
   * Throws for any bad module or name now, not hours in. Each lock and world gets a game of all strategies that makes no
   * move.
   */
  async rehearse(): Promise<void> {
    for (const { settings } of this.#grid.cells) await loadGameLock(settings);
    const kinds = new Map(this.#grid.cells.map((cell) => [`${cell.world.places.length} ${cell.settings.lock}`, cell]));
    for (const cell of kinds.values()) {
      await this.#stoppable(async (stop) => {
        // The first turn is asked for once everything has loaded. It is never granted.
        const schedule = { next: (): Promise<string> => new Promise(() => stop.abort()) };
        const players = this.#grid.strategies;
        const settings: Settings = { ...cell.settings, players, threads: 1, schedule: 'custom', clock: 'real' };
        await this.#play(cell, settings, { schedule, signal: stop.signal });
      });
    }
  }

  /** Plays until the plan or the signal ends it. After an error it stops the other games, and waits for them. */
  async playAll(
    plan: Iterable<PlannedGame> & Iterator<PlannedGame>,
    askedJobs: number | undefined,
    onGame: (game: SweepGame) => unknown,
  ): Promise<void> {
    const jobs = await this.#makeRoom(askedJobs);
    const errors: unknown[] = [];
    await this.#stoppable(async (stop) => {
      const work = async (): Promise<void> => {
        for (const planned of plan) {
          const game = await this.#record(planned, stop.signal);
          if (stop.signal.aborted) return;
          await onGame(game);
        }
      };
      const fail = (error: unknown): void => {
        errors.push(error);
        stop.abort();
      };
      await Promise.all(Array.from({ length: jobs }, () => work().catch(fail)));
    });
    if (errors.length > 0) throw errors[0];
  }

  async #record({ cell, place, names, settings }: PlannedGame, signal: AbortSignal): Promise<SweepGame> {
    const { isProfiled: profile, isVirtual } = this.#grid;
    if (!isTimed(settings, profile))
      return recordGame({ ...place, ...cell.setup }, names, await this.#play(cell, settings, { signal }));
    if (!isVirtual && !this.#warmUps.has(cell)) this.#warmUps.set(cell, this.#warmUp(cell, settings, signal));
    await this.#warmUps.get(cell);
    let steadyState: SteadyState | undefined;
    const result = await this.#play(cell, settings, { signal, profile }, ({ board }) => {
      askForSteadyState(board);
      return () => {
        steadyState = steadyStateOf(board);
      };
    });
    const elapsedMs = Number(result.elapsedMs.toFixed(3));
    return recordGame({ ...place, ...cell.setup, ...measureContention(result, steadyState), elapsedMs }, names, result);
  }

  /** Where holds or pauses take the time, how fast the code is hardly counts, and one game will do. */
  async #warmUp(cell: Cell, settings: Settings, stop: AbortSignal): Promise<void> {
    const over = new AbortController();
    const end = (): void => over.abort();
    const lengthMs = WARM_UP_MS + WARM_UP_MS_A_THREAD * groupCount(settings);
    let endMs: number | undefined;
    // The time counts from the first move, since new threads can take longer than that to start.
    const watcher: GameWatcher = ({ board }) => {
      askForSteadyState(board);
      const look = (): void => {
        if (settings.players.some((_, player) => board.movesOf(player) > 0)) endMs ??= clock() + lengthMs;
        if (endMs !== undefined && clock() >= endMs) end();
      };
      const timer = setInterval(look, WARM_UP_LOOK_MS);
      return () => {
        clearInterval(timer);
        look();
      };
    };
    const play = (): Promise<GameResult> =>
      this.#play(cell, settings, { signal: over.signal, profile: this.#grid.isProfiled }, watcher);
    stop.addEventListener('abort', end);
    try {
      while ((await play()).totalMoves > 0 && settings.holdMs + settings.thinkMs === 0 && !over.signal.aborted);
    } finally {
      stop.removeEventListener('abort', end);
    }
  }

  /** Grows the pool, which by itself grows only to its largest game. Gives how many games are to run at once. */
  async #makeRoom(asked: number | undefined): Promise<number> {
    const { cells, schedule, shardGames, isVirtual } = this.#grid;
    const threadsPerGame = Math.max(...cells.map(({ settings }) => groupCount(settings)));
    // Under `free` the race is what is measured, and another game would take the cores that it is run on.
    const usual = schedule === 'free' && !isVirtual ? 1 : availableParallelism();
    const jobs = Math.min(asked ?? usual, shardGames, Math.floor(this.#pool.capacity / threadsPerGame));
    this.#pool.release(await this.#pool.reserve(jobs * threadsPerGame, this.#signal));
    return jobs;
  }

  /** Runs `work` with a controller that the caller's signal aborts too. */
  async #stoppable(work: (stop: AbortController) => Promise<void>): Promise<void> {
    if (this.#signal?.aborted) return;
    const stop = new AbortController();
    setMaxListeners(this.#pool.capacity, stop.signal);
    const abort = (): void => stop.abort();
    this.#signal?.addEventListener('abort', abort);
    await work(stop).finally(() => this.#signal?.removeEventListener('abort', abort));
  }

  #play(
    { world }: Cell,
    settings: Settings,
    options: Pick<SimulateOptions, 'schedule' | 'signal' | 'profile'>,
    watcher?: GameWatcher,
  ): Promise<GameResult> {
    const all = { players: settings.players, ...this.#streams, ...options };
    return playGame(this.#pool, world, settings, all, watcher, true);
  }
}
