import { checkFlag, checkInteger, checkKeys, invalidOption } from '../../errors.js';
import { withPool } from '../scheduler/pool/pool.js';
import { LIMITS } from '../world/memory/limits.js';
import { checkWorlds } from './axes.js';
import { formatFor } from './files/formats.js';
import { resultsPath } from './files/results-path.js';
import { Grid } from './grid.js';
import { GAME_OPTIONS, type SweepOptions } from './options.js';
import { GridPlayer } from './play-grid.js';
import { resume } from './resume.js';
import type { SweepSummary } from './summary.js';
import { Tally } from './tally.js';

const OPTION_NAMES: readonly (keyof SweepOptions)[] = [
  ...(['strategies', 'playerCounts', 'locks', 'seeds', 'firstSeed', 'schedule', 'threads'] as const),
  ...(['world', 'holdMs', 'thinkMs', 'profile'] as const),
  ...GAME_OPTIONS,
  ...(['jobs', 'shard', 'out', 'format', 'onGame', 'pool', 'signal'] as const),
];

/** Checks the options that are no part of the grid. */
function checkOptions(options: SweepOptions): void {
  checkKeys('the options of sweep()', options, OPTION_NAMES);
  const { jobs, format, onGame, signal, profile } = options;
  checkFlag('profile', profile);
  if (jobs !== undefined) checkInteger('jobs', jobs, 1, LIMITS.threads);
  formatFor(format);
  if (onGame !== undefined && typeof onGame !== 'function') throw invalidOption('onGame', 'a function', onGame);
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw invalidOption('signal', 'an AbortSignal', signal);
}

/**
 * Plays strategies against one another over a grid of seeds, player counts, locks and times, with the seats rotated,
 * and sums up who won and how they contended. Bad options, modules and files throw `InputError` before any game is
 * played or any file changed. What goes wrong in play is counted in the summary.
 *
 * @example
 * const summary = await sweep({ strategies: ['greedy', 'random'], seeds: 20, out: 'games.csv' });
 * for (const { name, winRate, winInterval } of summary.cells[0].strategies) console.log(name, winRate, winInterval);
 */
export async function sweep(options: SweepOptions = {}): Promise<SweepSummary> {
  checkOptions(options);
  const out = options.out === undefined ? undefined : resultsPath(options.out);
  return withPool(options.pool, async (pool) => {
    const grid = new Grid(options, await checkWorlds(options), pool.capacity);
    const player = new GridPlayer(pool, grid, options.signal);
    await player.rehearse();

    const tally = new Tally();
    const file = out === undefined ? undefined : await resume(out, grid, tally, options);
    try {
      const plan = grid.plan((game) => tally.has(game));
      await player.playAll(plan, options.jobs, (game) => {
        file?.add(game);
        tally.add(game);
        return options.onGame?.(game, { done: tally.games, total: grid.shardGames });
      });
    } finally {
      file?.close();
    }
    return tally.summarize(grid.id, grid.shardGames);
  });
}
