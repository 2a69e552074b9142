import { badResults } from './files/file-error.js';
import { formatFor } from './files/formats.js';
import { readGames, type StoredLine } from './files/read-games.js';
import { inspectOutput, ResultsFile, replaceGames } from './files/results-file.js';
import type { SweepGame } from './game.js';
import type { Grid } from './grid.js';
import type { SweepFormat, SweepOptions } from './options.js';
import type { Tally } from './tally.js';

function whyForeign(
  { sweep, game, format }: StoredLine,
  grid: Grid,
  asked: SweepFormat | undefined,
): string | undefined {
  if (sweep !== grid.id) {
    return 'it holds another sweep: the options, the world or a module differ, or its release played differently';
  }
  if (game !== undefined && !grid.isInShard(game.seed)) return 'it holds games of another shard';
  return asked === undefined || asked === format ? undefined : `it is ${format}, not ${asked}`;
}

async function* gamesOf(file: string): AsyncGenerator<SweepGame> {
  for await (const { game } of readGames(file)) if (game !== undefined) yield game;
}

/**
 * Adds the games that `file` holds to the tally. If any are left to play, it opens the file for them, having written it
 * afresh: that drops what a kill cut short, and undoes a spreadsheet's encoding, which new rows wouldn't match.
 */
export async function resume(
  file: string,
  grid: Grid,
  tally: Tally,
  { format: asked, signal }: SweepOptions,
): Promise<ResultsFile | undefined> {
  let format = formatFor(asked, file);
  const stats = inspectOutput(file);
  if (stats?.isFile() === false) throw badResults({ file }, "it isn't an ordinary file");
  if (!stats?.size) return new ResultsFile(file, format);

  let addedField: string | undefined;
  for await (const stored of readGames(file)) {
    if (signal?.aborted) return undefined;
    const reason = whyForeign(stored, grid, asked);
    if (reason !== undefined) throw badResults({ file }, `${reason}. Choose another file; this one is unchanged`);
    if (stored.game !== undefined) tally.add(stored.game);
    format = stored.format;
    addedField ??= stored.addedField;
  }
  if (tally.games === grid.shardGames) return undefined;
  if (addedField !== undefined) {
    throw badResults({ file }, `resuming would lose "${addedField}", which was added; merge it into a new file first`);
  }
  await replaceGames(file, format, gamesOf(file));
  return new ResultsFile(file, format);
}
