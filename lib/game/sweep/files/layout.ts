import { describeValue } from '../../../errors.js';
import { FORMAT, ID_LENGTH, type SweepGame } from '../game.js';

/** A line of a results file. */
export interface Line {
  readonly text: string;
  /** From 1. */
  readonly number: number;
  /** False for a last line with no line break, which a kill may have cut short. */
  readonly isEnded: boolean;
}

/** What one line of a results file holds. */
export interface Reading {
  /** The id of its sweep, which even part of a game shows. */
  readonly sweep: string;
  /** The game that it completes, its checksum not yet tested. */
  readonly game?: SweepGame;
  /** A column or key that somebody added. */
  readonly addedField?: string | undefined;
}

/** What a line that was cut short says, given as much of its sweep's id as is there. */
export function readCutLine(sweep: string): Reading | undefined {
  return sweep.length === ID_LENGTH ? { sweep } : undefined;
}

/** What a reader throws. Its caller adds the file and the line number. */
export class BadLine extends Error {}

/** Comes before any look at a record's shape, which another version may have changed. */
export function checkVersion(format: unknown): void {
  if (format === FORMAT) return;
  throw new BadLine(`it has format ${describeValue(format)}, and this chestlock reads format ${FORMAT}`);
}

/** One format of results files. */
export interface Layout {
  /** What a file starts with, given its first game. */
  header(game: SweepGame): string;
  /** A game's lines, with their line breaks. */
  encode(game: SweepGame): string;
  /** Makes a function that takes one file's lines in order. It gives nothing for a header. */
  createReader(): (line: Line) => Reading | undefined;
}

export const NO_SWEEP_FILE = "this isn't a sweep's results file";
