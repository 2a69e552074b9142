// The files to mark.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, toErrorData } from '../../errors.js';
import { type Exercise, exerciseOfFile } from '../../lab/internal.js';
import { describeSystemError } from '../../text/index.js';

export interface AnswerFile {
  readonly file: string;
  readonly exercise: Exercise;
}

const MODULE = /\.m?[jt]s$/;
/** Hidden files, what a Mac adds to a zip file, and packages, among which are chestlock's own stubs. */
const SKIPPED = /^(\..*|__MACOSX|node_modules)$/;
const HOW_NAMED = 'an answer is a file named after its exercise, or one that keeps the opening comment of its stub';

const reasonFor = (error: unknown): string => describeSystemError(error) ?? toErrorData(error).message;
const byName = new Intl.Collator('en', { numeric: true }).compare;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The modules under a folder. `seen` holds the real paths of the folders so far, so that a link can't lead in a circle. */
function* modulesIn(folder: string, seen: Set<string>, warn: (message: string) => void): Generator<string> {
  let names: string[];
  try {
    const real = realpathSync(folder);
    names = seen.has(real) ? [] : readdirSync(folder);
    seen.add(real);
  } catch (error) {
    return warn(`cannot look in ${folder}: ${reasonFor(error)}`);
  }
  for (const name of names.filter((each) => !SKIPPED.test(each)).sort(byName)) {
    const path = join(folder, name);
    if (isFolder(path)) yield* modulesIn(path, seen, warn);
    else if (MODULE.test(name)) yield path;
  }
}

/** Each answer under the paths once, in the order of the paths and then of the names. It throws if there is none. */
export function findAnswers(paths: readonly string[], warn: (message: string) => void): AnswerFile[] {
  for (const path of paths) {
    try {
      statSync(path);
    } catch (error) {
      throw new InputError('ERR_INVALID_OPTION', `cannot mark ${path}: ${reasonFor(error)}`);
    }
  }
  const answers = new Map<string, AnswerFile>();
  const seen = new Set<string>();
  const others = new Set<string>();
  for (const file of paths.flatMap((path) => (isFolder(path) ? [...modulesIn(path, seen, warn)] : [path]))) {
    const exercise = exerciseOfFile(file);
    if (!exercise) others.add(file);
    else if (!answers.has(resolve(file))) answers.set(resolve(file), { file, exercise });
  }
  if (answers.size === 0) {
    throw new InputError('ERR_NO_ANSWERS', `found no answer to an exercise in ${paths.join(', ')}; ${HOW_NAMED}`);
  }
  // It may be an answer that has lost its name, and nobody should get no mark without a word.
  for (const file of others) warn(`${file} is not marked, since neither its name nor its comment names an exercise`);
  return [...answers.values()];
}
