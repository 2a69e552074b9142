import { readFile, stat } from 'node:fs/promises';
import { describeValue, type FileLocation, WorldFileError } from '../../errors.js';
import { decodeText, splitLines } from '../../text/index.js';
import { LIMITS } from '../world/memory/limits.js';
import { isComment, isRule } from './tokens.js';

/** A line that isn't blank, without the blanks around it. */
export interface Line extends FileLocation {
  readonly line: number;
  readonly text: string;
}

/** Something to tell of a file, as a warning or an error. */
export interface Note {
  readonly at: FileLocation;
  readonly cause: string;
}

/** A text file. Readers work from its lines, so that neither blanks nor empty lines can change what they read. */
export class SourceFile {
  readonly file: string;
  readonly text: string;
  /** The text of each `Line`. Keeping an object for each of millions of lines would double the time to load. */
  readonly texts: string[] = [];
  /** What is wrong with its `# Columns:` line. */
  headerFault: Note | undefined;
  readonly #numbers: number[] = [];

  /** `split` may make several lines of one. They keep its number. */
  constructor(file: string, text: string, split?: (text: string) => readonly string[]) {
    this.file = file;
    this.text = text;
    splitLines(text).forEach((raw, index) => {
      const trimmed = raw.trim();
      if (trimmed === '') return;
      if (split) this.texts.push(...split(trimmed));
      else this.texts.push(trimmed);
      while (this.#numbers.length < this.texts.length) this.#numbers.push(index + 1);
    });
  }

  /** The line whose text is `texts[index]`. */
  line(index: number): Line {
    return { file: this.file, line: this.#numbers[index] as number, text: this.texts[index] as string };
  }

  /** Each line that isn't a comment. */
  *lines(): Generator<Line> {
    for (let index = 0; index < this.texts.length; index++) {
      if (!isComment(this.texts[index] as string)) yield this.line(index);
    }
  }

  /** The first line that is neither a comment nor a rule, or else the very first. */
  get opening(): Line {
    const index = this.texts.findIndex((text) => !isComment(text) && !isRule(text));
    return this.line(Math.max(index, 0));
  }
}

const SYSTEM_CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a part of this path is not a folder',
  EEXIST: 'a file of this name is in the way',
  EACCES: 'permission denied',
};

/** Runs a call to the file system, and turns its failure into an error that names `file`. */
export async function onFile<T>(file: string, call: (file: string) => Promise<T>): Promise<T> {
  try {
    return await call(file);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new WorldFileError('ERR_FILE_ACCESS', { file }, SYSTEM_CAUSES[code] ?? message);
  }
}

/** Reads a file in any usual encoding. Refuses one that is too large, binary or empty. */
export async function readText(file: string): Promise<string> {
  const refuse = (cause: string): Error => badFile({ file }, cause);
  const stats = await onFile(file, (path) => stat(path));
  if (!stats.isFile()) throw refuse('not an ordinary file');
  if (stats.size > LIMITS.fileBytes) {
    throw new WorldFileError('ERR_LIMIT', { file }, `the file is over the limit of ${LIMITS.fileBytes / 2 ** 20} MiB`);
  }
  const bytes = await onFile(file, (path) => readFile(path));
  const [start, text] = [bytes.toString('latin1', 0, 5), decodeText(bytes)];
  if (start.startsWith('PK\x03\x04'))
    throw refuse('the file is binary: a zip archive, document or spreadsheet; unpack it, or save it as text');
  if (start === '{\\rtf') throw refuse('the file is rich text (RTF); save it as plain text');
  if (text === undefined) throw refuse('the file is binary; expected text in UTF-8, UTF-16 or Windows-1252');
  if (text.trim() === '') throw refuse('the file is empty; expected at least one record, or a # comment');
  return text;
}

/** The error for a file that can't be read as a world. */
export function badFile(location: FileLocation, cause: string): WorldFileError {
  return new WorldFileError('ERR_INVALID_WORLD', location, cause);
}

/** A fault that a header line would mend. Whoever reports it adds the header to fill in. */
export class UnclearCells {
  constructor(readonly note: Note) {}
}

/** The error for a line that isn't what its place in the file calls for. */
export function unexpected(line: Line, expected: string): WorldFileError {
  return badFile(line, `expected ${expected}, but found ${describeValue(line.text)}`);
}
