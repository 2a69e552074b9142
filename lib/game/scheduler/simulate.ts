import { Backlog } from '../terminal/backlog.js';
import { TerminalServer } from '../terminal/terminal-server.js';
import { checkDefinition } from '../world/definition/check-definition.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { loadWorld } from '../world-files/load-world.js';
import type { Schedule, Settings, SimulateOptions } from './options.js';
import { type ThreadPool, withPool } from './pool/pool.js';
import type { PooledThread } from './pool/pooled-thread.js';
import { GameProfiler } from './profile.js';
import { collectResult, type GameResult } from './result.js';
import { type RunningGame, setUpGame } from './running-game.js';
import { checkOptions, groupCount, settingsFor } from './settings.js';
import { OVER, Supervisor } from './supervisor.js';
import { grantTurns } from './user-schedule.js';

let bundledWorld: Promise<WorldDefinition> | undefined;

/** A caller's world, checked, or else the bundled one. */
export async function worldOrBundled(world: WorldDefinition | undefined): Promise<WorldDefinition> {
  if (world !== undefined) return checkDefinition(world);
  bundledWorld ??= loadWorld();
  return bundledWorld;
}

async function supervise(
  game: RunningGame,
  threads: readonly PooledThread[],
  settings: Settings,
  options: SimulateOptions,
): Promise<GameResult> {
  const { signal } = options;
  const terminal = new TerminalServer(game.ring, options.input, options.output ?? process.stdout);
  const supervisor = new Supervisor(game, terminal, settings.moveTimeoutMs);
  const over = new AbortController();
  const cancel = (): void => supervisor.stop();
  signal?.addEventListener('abort', cancel);
  try {
    if (signal?.aborted) game.board.stop();
    const running = supervisor.run(threads);
    if (settings.schedule === 'custom') {
      const names = settings.players.map(({ name }) => name);
      grantTurns(game.board, names, options.schedule as Schedule, over.signal).catch((error) =>
        supervisor.abort(error),
      );
    }
    await running;
  } finally {
    signal?.removeEventListener('abort', cancel);
    over.abort(OVER);
    game.board.wakeAll();
    await terminal.close(game.handle.backlog && new Backlog(game.handle.backlog));
  }
  return collectResult(game, settings, supervisor.errors, signal?.aborted ?? false);
}

/** Called with a game before play. The function that it returns is called before its memory is given back. */
export type GameWatcher = (game: RunningGame, settings: Settings) => () => void;

/** Plays one game with settings that are already checked. With `totalsOnly`, a profile has no events, blame or lines. */
export async function playGame(
  pool: ThreadPool,
  definition: WorldDefinition,
  settings: Settings,
  options: SimulateOptions,
  watcher?: GameWatcher,
  totalsOnly = false,
): Promise<GameResult> {
  // Threads first: they start while the world is built, and a game that has to queue for them holds no memory.
  const threads = await pool.reserve(groupCount(settings), options.signal);
  let game: RunningGame | undefined;
  let profiler: GameProfiler | undefined;
  let unwatch: (() => void) | undefined;
  try {
    profiler = options.profile ? new GameProfiler() : undefined;
    game = await setUpGame(settings, definition, pool.memory, profiler?.words);
    profiler?.start(game, totalsOnly);
    unwatch = watcher?.(game, settings);
    const result = await supervise(game, threads, settings, options);
    return profiler?.addTo(result, game) ?? result;
  } finally {
    unwatch?.();
    profiler?.dispose();
    game?.dispose();
    pool.release(threads);
  }
}

/**
 * Plays a treasure hunt on worker threads. Bad options, worlds and modules throw `InputError` before play starts. What
 * goes wrong in play is in the result: a `failed` player, or an `audit` that isn't `ok`.
 *
 * @example
 * const { standings, audit } = await simulate({
 *   players: [
 *     { name: 'Ada', strategy: 'greedy' },
 *     { name: 'Bo', strategy: 'trader' },
 *   ],
 *   moves: 1000,
 *   seed: 7,
 *   schedule: 'turns',
 * });
 * console.log(standings[0].name, audit.ok);
 */
export async function simulate(options: SimulateOptions): Promise<GameResult> {
  return simulateWatched(options, undefined);
}

/** `simulate`, with a `watcher` that can read the game's shared memory while it runs. */
export async function simulateWatched(options: SimulateOptions, watcher: GameWatcher | undefined): Promise<GameResult> {
  checkOptions(options);
  return withPool(options.pool, async (pool) => {
    const definition = await worldOrBundled(options.world);
    return playGame(pool, definition, settingsFor(options, definition, pool.capacity), options, watcher);
  });
}
