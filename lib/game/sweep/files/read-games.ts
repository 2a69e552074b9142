import { describeValue, type FileLocation } from '../../../errors.js';
import { type SweepGame, withChecksum } from '../game.js';
import type { SweepFormat } from '../options.js';
import { badResults } from './file-error.js';
import { LAYOUTS } from './formats.js';
import { BadLine, type Layout, type Reading } from './layout.js';
import { readLines } from './read-lines.js';

/** Also a spreadsheet's empty row. */
const BLANK = /^[\s,;"]*$/;

/** A line of a file. The checksum of its game, if it completes one, is tested. */
export interface StoredLine extends Reading {
  readonly at: FileLocation;
  readonly format: SweepFormat;
}

function verify(read: SweepGame): SweepGame {
  const game = withChecksum(read);
  if (game.check === read.check) return game;
  throw new BadLine(`a value of game ${describeValue(read.game)} was changed after it was written: its checksum fails`);
}

/** Reads a results file in either format. What a kill cut short at its end gives no game, and no error. */
export async function* readGames(file: string): AsyncGenerator<StoredLine> {
  let format: SweepFormat | undefined;
  let read: ReturnType<Layout['createReader']> | undefined;
  for await (const line of readLines(file)) {
    if (BLANK.test(line.text)) continue;
    format ??= line.text.trimStart().startsWith('{') ? 'jsonl' : 'csv';
    read ??= LAYOUTS[format].createReader();
    const at = { file, line: line.number };
    try {
      const reading = read(line);
      if (reading !== undefined) yield { ...reading, game: reading.game && verify(reading.game), at, format };
    } catch (error) {
      throw error instanceof BadLine ? badResults(at, error.message) : error;
    }
  }
}
