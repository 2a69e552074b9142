import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { Readable, Writable } from 'node:stream';
import type { ThreadPool } from '../../threads/pool.js';
import type { WorldDefinition } from '../../world/definition.js';
import type { Settings, SimulateOptions } from '../options.js';
import type { GameResult } from '../result.js';
import { seatCount } from '../settings.js';
import { playGame } from '../simulate.js';
import { recordGame, type SweepGame } from './game.js';
import type { Grid, PlannedGame } from './grid.js';

/** Plays a grid's games on one pool. Nobody is at their terminal: lines go nowhere, and questions get no answer. */
export class GridPlayer {
  readonly #pool: ThreadPool;
  readonly #world: WorldDefinition;
  readonly #grid: Grid;
  readonly #signal: AbortSignal | undefined;
  readonly #streams = { input: Readable.from([]), output: new Writable({ write: (_text, _encoding, done) => done() }) };

  constructor(pool: ThreadPool, world: WorldDefinition, grid: Grid, signal: AbortSignal | undefined) {
    this.#pool = pool;
    this.#world = world;
    this.#grid = grid;
    this.#signal = signal;
  }

  /** Throws for any bad module or name now, not hours in. Each lock gets a game of all strategies that makes no move. */
  async rehearse(): Promise<void> {
    const locks = new Map(this.#grid.cells.map(({ settings }) => [settings.lock, settings]));
    for (const settings of locks.values()) {
      await this.#stoppable(async (stop) => {
        // The first turn is asked for once everything has loaded. It is never granted.
        const schedule = { next: (): Promise<string> => new Promise(() => stop.abort()) };
        const players = this.#grid.strategies;
        await this.#play({ ...settings, players, threads: 1, schedule: 'custom' }, { schedule, signal: stop.signal });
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
        for (const { place, names, settings } of plan) {
          const result = await this.#play(settings, { signal: stop.signal });
          if (stop.signal.aborted) return;
          await onGame(recordGame(place, names, result));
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

  /** Grows the pool, which by itself grows only to its largest game. Gives how many games are to run at once. */
  async #makeRoom(asked: number | undefined): Promise<number> {
    const { cells, schedule, shardGames } = this.#grid;
    const seats = Math.max(...cells.map(({ settings }) => seatCount(settings)));
    // Under `free` the race is what is measured, and another game would take the cores that it is run on.
    const usual = schedule === 'free' ? 1 : availableParallelism();
    const jobs = Math.min(asked ?? usual, shardGames, Math.floor(this.#pool.capacity / seats));
    this.#pool.release(await this.#pool.reserve(jobs * seats, this.#signal));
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

  #play(settings: Settings, options: Pick<SimulateOptions, 'schedule' | 'signal'>): Promise<GameResult> {
    return playGame(this.#pool, this.#world, settings, { players: settings.players, ...this.#streams, ...options });
  }
}
