import { counted } from '../../text/index.js';
import { badResults } from './files/file-error.js';
import { formatFor } from './files/formats.js';
import { readGames, type StoredLine } from './files/read-games.js';
import { inspectOutput, ResultsFile, replaceGames } from './files/results-file.js';
import { type SweepGame, withChecksum } from './game.js';
import type { Grid } from './grid.js';
import type { SweepOptions } from './options.js';
import type { Tally } from './tally.js';

const ANOTHER_SWEEP =
  'it holds another sweep: the options, the world or a module differ, or its release played differently';

/** Tells which of a file's lines are of a grid's sweep, with as many seeds or fewer. */
class Kinship {
  readonly #grid: Grid;
  /** The ids of this sweep. */
  readonly #own: Set<string>;
  /** The ids on lines that complete no game, and so don't say how many seeds they stand for. */
  readonly #unproven = new Set<string>();

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#own = new Set([grid.id]);
  }

  /** Whether some games were played when the sweep had fewer seeds. */
  get hasGrown(): boolean {
    return this.#own.size > 1;
  }

  /** To be asked after the last line. */
  get isProven(): boolean {
    return [...this.#unproven].every((id) => this.#own.has(id));
  }

  whyForeign({ sweep, game }: StoredLine): string | undefined {
    const grid = this.#grid;
    if (game === undefined) return void this.#unproven.add(sweep);
    if (!this.#own.has(sweep)) {
      const seeds = grid.seedsIn(game.games);
      if (grid.idWith(seeds) !== sweep) return ANOTHER_SWEEP;
      if (game.games > grid.games)
        return `it holds this sweep with ${counted(seeds, 'seed')}, and their number can only be raised`;
      this.#own.add(sweep);
    }
    return grid.isInShard(game.seed) ? undefined : 'it holds games of another shard';
  }
}

/** Games are numbered seed by seed, so those of fewer seeds keep their numbers, and need only the grid's id and size. */
async function* gamesOf(file: string, { id, games }: Grid): AsyncGenerator<SweepGame> {
  for await (const { game } of readGames(file)) {
    if (game !== undefined) yield game.sweep === id ? game : withChecksum({ ...game, sweep: id, games });
  }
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

  const refuse = (reason: string): Error =>
    badResults({ file }, `${reason}. Choose another file; this one is unchanged`);
  const kinship = new Kinship(grid);
  let addedField: string | undefined;
  for await (const stored of readGames(file)) {
    if (signal?.aborted) return undefined;
    const reason = kinship.whyForeign(stored);
    if (reason !== undefined) throw refuse(reason);
    if (stored.game !== undefined) tally.add(stored.game);
    format = stored.format;
    addedField ??= stored.addedField;
  }
  if (!kinship.isProven) throw refuse(ANOTHER_SWEEP);
  if (asked !== undefined && asked !== format) throw refuse(`it is ${format}, not ${asked}`);
  if (tally.games === grid.shardGames && !kinship.hasGrown) return undefined;
  if (addedField !== undefined) {
    throw badResults({ file }, `resuming would lose "${addedField}", which was added; merge it into a new file first`);
  }
  await replaceGames(file, format, gamesOf(file, grid));
  return new ResultsFile(file, format);
}
