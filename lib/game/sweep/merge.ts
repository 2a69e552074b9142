import { checkKeys, InputError, invalidOption } from '../../errors.js';
import { badResults } from './files/file-error.js';
import { formatFor } from './files/formats.js';
import { readGames } from './files/read-games.js';
import { inspectOutput, replaceGames } from './files/results-file.js';
import { resultsPath } from './files/results-path.js';
import type { SweepGame } from './game.js';
import type { MergeSweepsOptions } from './options.js';
import type { SweepSummary } from './summary.js';
import { Tally } from './tally.js';

/**
 * Sums up the results files of one sweep, such as its shards, without playing. Once all its games are there, the
 * summary is exactly that of the sweep played in one piece. Files of different sweeps throw `InputError`.
 *
 * @example
 * for (const index of [1, 2]) await sweep({ seeds: 10, shard: { index, count: 2 }, out: `shard-${index}.csv` });
 * const { games, missing } = await mergeSweeps(['shard-1.csv', 'shard-2.csv'], { out: 'all.csv' });
 */
export async function mergeSweeps(
  files: readonly (string | URL)[],
  options: MergeSweepsOptions = {},
): Promise<SweepSummary> {
  checkKeys('the options of mergeSweeps()', options, ['out', 'format']);
  if (!Array.isArray(files) || files.length === 0) throw invalidOption('files', 'a list of at least one', files);
  const paths = Array.from(files, resultsPath);
  const out = options.out === undefined ? undefined : resultsPath(options.out);
  const format = formatFor(options.format, out);
  if (out !== undefined && inspectOutput(out) !== undefined) {
    throw badResults({ file: out }, 'it exists already, and merging writes only a new file');
  }

  const tally = new Tally();
  let first: { game: SweepGame; path: string } | undefined;
  async function* distinctGames(): AsyncGenerator<SweepGame> {
    for (const path of paths) {
      for await (const { game, at } of readGames(path)) {
        if (game === undefined) continue;
        first ??= { game, path };
        if (game.sweep !== first.game.sweep) {
          throw badResults(at, `this game is of another sweep than the first of ${first.path}`);
        }
        if (tally.add(game)) yield game;
      }
    }
    if (first === undefined) throw new InputError('ERR_INVALID_RESULTS', `there is no game in ${paths.join(', ')}`);
  }
  if (out !== undefined) await replaceGames(out, format, distinctGames());
  else for await (const _ of distinctGames());
  const { sweep, games } = (first as NonNullable<typeof first>).game;
  return tally.summarize(sweep, games);
}
