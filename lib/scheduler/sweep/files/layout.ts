import type { SweepGame } from '../game.js';

/** A line of a results file. */
export interface Line {
  readonly text: string;
  /** From 1. */
  readonly number: number;
  /** False for a last line with no line break, which a kill may have cut short. */
  readonly isEnded: boolean;
}

/** A game as a file has it, before its checksum is tested. */
export interface Reading {
  readonly game: SweepGame;
  /** A column or key that somebody added. */
  readonly addedField: string | undefined;
}

/** What a reader throws, to be told with the file and the line. */
export class BadLine extends Error {}

/** One format of results files. */
export interface Layout {
  /** What a file starts with. */
  readonly header: string;
  /** A game's lines, with their line breaks. */
  encode(game: SweepGame): string;
  /** Makes a function that takes one file's lines in order, and gives a game whenever one is whole. */
  createReader(): (line: Line) => Reading | undefined;
}

export const NO_SWEEP_FILE = "this isn't a sweep's results file";
