// The exercises as a student gets them: one file each, with the task in its opening comment and a stub below.
import { readFileSync, statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeValue, InputError } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { CHECKS } from './checks/index.js';

export interface Exercise {
  readonly name: string;
  /** Its place in teaching order, from 1. */
  readonly number: number;
  readonly title: string;
  readonly summary: string;
  /** The task. A paragraph that starts with `- ` is an item of a list. */
  readonly paragraphs: readonly string[];
  /** The path of the stub in the package. */
  readonly file: string;
  /** The stub's text. */
  readonly source: string;
}

const OPENING_COMMENT = /^\/\*\n(.+?): (.+)\nExercise .*\n([\s\S]*?)\*\//;
/** The second line of a stub, which tells what a renamed copy is. */
const NAMING_LINE = /^(?:\/\/ )?Exercise "([a-z-]+)"\./m;

function readExercise(name: string, index: number): Exercise {
  const file = fileURLToPath(packageFile(`examples/exercises/${name}.mjs`));
  const source = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  const [, title = '', summary = '', task = ''] = OPENING_COMMENT.exec(source) ?? [];
  const paragraphs = task
    .trim()
    .split(/\n\n|\n(?=- )/)
    .map((paragraph) => paragraph.replace(/\s+/g, ' '));
  return { name, number: index + 1, title, summary, paragraphs, file, source };
}

let exercises: readonly Exercise[] | undefined;

/** The exercises that come with the package, in teaching order. */
export function listExercises(): readonly Exercise[] {
  exercises ??= Object.keys(CHECKS).map(readExercise);
  return exercises;
}

/** Finds an exercise by its name or number. */
export function findExercise(wanted: string): Exercise {
  const found = listExercises().find(({ name, number }) => wanted === name || wanted === String(number));
  if (found) return found;
  const known = `the exercises are ${Object.keys(CHECKS).join(', ')}`;
  throw new InputError('ERR_UNKNOWN_EXERCISE', `there is no exercise ${describeValue(wanted)}; ${known}`);
}

function named(wanted: string | undefined): Exercise | undefined {
  return wanted === undefined ? undefined : listExercises().find(({ name }) => name === wanted);
}

/** The exercise that a file's opening comment names. */
export function exerciseNamedIn(file: string): Exercise | undefined {
  return named(NAMING_LINE.exec(textOf(file))?.[1]);
}

/** The exercise that a file answers: the one that its opening comment names, or else the one that it is named after. */
export function exerciseOfFile(file: string): Exercise | undefined {
  return exerciseNamedIn(file) ?? named(basename(file, extname(file)).toLowerCase());
}

/** A file that can't be read still has its name, and marking it will say what is wrong. */
function textOf(file: string): string {
  try {
    // Reading a pipe would wait for ever.
    return statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : '';
  } catch {
    return '';
  }
}
