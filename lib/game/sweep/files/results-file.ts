import * as fs from 'node:fs';
import type { SweepGame } from '../game.js';
import type { SweepFormat } from '../options.js';
import { badResults, explainFailure } from './file-error.js';
import { LAYOUTS } from './formats.js';

/** How much text is gathered for one write when games are copied. */
const BATCH_LENGTH = 1 << 16;

function writing<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw explainFailure(file, 'written', error);
  }
}

/** What is at a path that results are to be written to, if anything is. */
export function inspectOutput(file: string): fs.Stats | undefined {
  return writing(file, () => fs.statSync(file, { throwIfNoEntry: false }));
}

/**
 * Makes `file` hold just these games, which may be read from it meanwhile. They go to a draft that then takes its
 * place, so a failure or a kill leaves it as it was.
 */
export async function replaceGames(file: string, format: SweepFormat, games: AsyncIterable<SweepGame>): Promise<void> {
  const old = inspectOutput(file);
  const target = old === undefined ? file : fs.realpathSync(file);
  if (old !== undefined) writing(file, () => fs.accessSync(target, fs.constants.W_OK));
  const draft = `${target}.${process.pid}.tmp`;
  const descriptor = writing(file, () => fs.openSync(draft, 'w'));
  try {
    try {
      const { header, encode } = LAYOUTS[format];
      let batch: string | undefined;
      for await (const game of games) {
        batch = (batch ?? header(game)) + encode(game);
        if (batch.length < BATCH_LENGTH) continue;
        fs.appendFileSync(descriptor, batch);
        batch = '';
      }
      fs.appendFileSync(descriptor, batch ?? '');
      if (old !== undefined) fs.fchmodSync(descriptor, old.mode);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw explainFailure(file, 'written', error);
  }
}

/** A file that games are added to. Each is written at once and in one piece, so a kill loses none that has finished. */
export class ResultsFile {
  readonly #file: string;
  readonly #format: SweepFormat;
  readonly #descriptor: number;

  /** The file must be new, or end with a whole game in this format. */
  constructor(file: string, format: SweepFormat) {
    this.#file = file;
    this.#format = format;
    this.#descriptor = writing(file, () => fs.openSync(file, 'a'));
  }

  add(game: SweepGame): void {
    const { header, encode } = LAYOUTS[this.#format];
    writing(this.#file, () => {
      const stats = fs.fstatSync(this.#descriptor);
      if (stats.isFile() && stats.nlink === 0) {
        throw badResults({ file: this.#file }, 'another program replaced or removed it while this sweep was writing');
      }
      fs.appendFileSync(this.#descriptor, (stats.size === 0 ? header(game) : '') + encode(game));
    });
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }
}
