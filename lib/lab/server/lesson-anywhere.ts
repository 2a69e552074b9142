import { fileURLToPath, pathToFileURL } from 'node:url';
import { packageFile } from '../../package-files.js';

const LESSON_MODULE = packageFile('dist/lib/lab/server/lesson-module.js');

/** A scenario module for a lesson's file, which works whether or not chestlock is installed beside that. */
export function lessonAnywhere(file: string): string {
  return `${LESSON_MODULE.href}?${new URLSearchParams({ lesson: pathToFileURL(file).href })}`;
}

/** An error's message without the name of that module. */
export function withoutLessonModule(message: string): string {
  const ours = `bad scenario module ${fileURLToPath(LESSON_MODULE)}: `;
  return message.replace(`${ours}loading it threw InputError: `, '').replace(ours, '');
}
