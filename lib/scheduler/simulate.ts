import { TerminalServer } from '../terminal/terminal-server.js';
import type { Lane } from '../threads/lane.js';
import { type ThreadPool, withPool } from '../threads/pool.js';
import { checkDefinition } from '../world/check-definition.js';
import type { WorldDefinition } from '../world/definition.js';
import { loadWorld } from '../world-files/load-world.js';
import type { Schedule, Settings, SimulateOptions } from './options.js';
import { GameProfiler } from './profile.js';
import { collectResult, type GameResult } from './result.js';
import { checkOptions, seatCount, settingsFor } from './settings.js';
import { buildStage, type Stage } from './stage.js';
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
  stage: Stage,
  lanes: readonly Lane[],
  settings: Settings,
  options: SimulateOptions,
): Promise<GameResult> {
  const { signal } = options;
  const terminal = new TerminalServer(stage.ring, options.input, options.output ?? process.stdout);
  const supervisor = new Supervisor(stage, terminal, settings.moveTimeoutMs);
  const over = new AbortController();
  const cancel = (): void => supervisor.stop();
  signal?.addEventListener('abort', cancel);
  try {
    if (signal?.aborted) stage.board.stop();
    const running = supervisor.run(lanes);
    if (settings.schedule === 'custom') {
      const names = settings.players.map(({ name }) => name);
      grantTurns(stage.board, names, options.schedule as Schedule, over.signal).catch((error) =>
        supervisor.abort(error),
      );
    }
    await running;
  } finally {
    signal?.removeEventListener('abort', cancel);
    over.abort(OVER);
    stage.board.wakeAll();
    await terminal.close();
  }
  return collectResult(stage, settings, supervisor.errors, signal?.aborted ?? false);
}

/** Called with a game's stage before play. The function that it returns is called before the stage is given back. */
export type StageWatcher = (stage: Stage, settings: Settings) => () => void;

/** Plays one game with settings that are already checked. */
export async function playGame(
  pool: ThreadPool,
  definition: WorldDefinition,
  settings: Settings,
  options: SimulateOptions,
  watcher?: StageWatcher,
): Promise<GameResult> {
  // Threads first: they start while the world is built, and a game that has to queue for them holds no memory.
  const lanes = await pool.reserve(seatCount(settings), options.signal);
  let stage: Stage | undefined;
  let profiler: GameProfiler | undefined;
  let unwatch: (() => void) | undefined;
  try {
    profiler = options.profile ? new GameProfiler() : undefined;
    stage = await buildStage(settings, definition, pool.memory, profiler?.words);
    profiler?.start(stage);
    unwatch = watcher?.(stage, settings);
    const result = await supervise(stage, lanes, settings, options);
    return profiler?.addTo(result, stage) ?? result;
  } finally {
    unwatch?.();
    profiler?.dispose();
    stage?.dispose();
    pool.release(lanes);
  }
}

/**
 * Plays a treasure hunt on worker threads. Bad options, worlds and modules throw `InputError` before play starts. What
 * goes wrong in play is in the result: a `failed` player, or an `audit` that isn't `ok`.
 */
export async function simulate(options: SimulateOptions): Promise<GameResult> {
  return simulateWatched(options, undefined);
}

/** `simulate`, for a caller that looks on. */
export async function simulateWatched(
  options: SimulateOptions,
  watcher: StageWatcher | undefined,
): Promise<GameResult> {
  checkOptions(options);
  return withPool(options.pool, async (pool) => {
    const definition = await worldOrBundled(options.world);
    return playGame(pool, definition, settingsFor(options, definition, pool.capacity), options, watcher);
  });
}
