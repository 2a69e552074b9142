// A learner's own copies of lessons and exercises.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError, toErrorData } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import type { Lesson } from './file.js';

export interface Copy {
  readonly file: string;
  /** `edited` means that another file of that name was there, and was left alone. */
  readonly status: 'written' | 'unchanged' | 'edited';
}

export const COPY_NEWS: Record<Copy['status'], (file: string, kind: 'lesson' | 'exercise') => string> = {
  written: (file) => `Wrote ${file}`,
  unchanged: (file) => `${file} is already there`,
  edited: (file, kind) =>
    `Kept your ${file}, which differs from the ${kind}. For a fresh copy, move it or use another folder`,
};

const PACKAGE_FOLDER = resolve(fileURLToPath(packageFile('.')));

/** Copies a lesson or an exercise into a folder, which it makes if need be. It never replaces a file. */
export function copyLesson(lesson: Pick<Lesson, 'file'>, folder: string): Copy {
  const file = join(folder, basename(lesson.file));
  try {
    const bytes = readFileSync(lesson.file);
    if (existsSync(file)) return { file, status: readFileSync(file).equals(bytes) ? 'unchanged' : 'edited' };
    mkdirSync(folder, { recursive: true });
    // Not copyFile, which would keep the permissions of a read-only installation.
    writeFileSync(file, bytes, { flag: 'wx' });
    return { file, status: 'written' };
  } catch (error) {
    throw new InputError('ERR_CANNOT_WRITE', `cannot write ${file}: ${toErrorData(error).message}`);
  }
}

/** What to do if a lesson at this path couldn't import chestlock, and otherwise nothing. */
export function installAdvice(file: string): string | undefined {
  try {
    createRequire(resolve(file)).resolve('chestlock');
    return undefined;
  } catch {
    const folder = dirname(resolve(file));
    const command = `npm install --prefix "${folder}" --ignore-scripts "${PACKAGE_FOLDER}"`;
    return `lessons import chestlock, which is not installed in ${folder}. To link this installation there, run: ${command}`;
  }
}
