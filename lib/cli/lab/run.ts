// The commands that serve the lab's page: `lab`, `lesson --step` and `explore --step`.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { checkInteger, InputError } from '../../errors.js';
import type { ExploreOptions } from '../../explore/index.js';
import { resolveOptions } from '../../explore/internal.js';
import { type Exercise, LabServer, listExercises, type Start, type Subject, scenarioOf } from '../../lab/internal.js';
import { untilInterrupted } from '../interrupt.js';
import { bundledLessons, type Lesson } from '../lesson/file.js';
import { printLines } from '../output.js';
import { exerciseSubject, lessonSubject, ownLessonSubject, scenarioSubject } from './subjects.js';

async function serve(subjects: readonly Subject[], start: Start | undefined, port = 0): Promise<void> {
  const server = new LabServer(subjects, start);
  await untilInterrupted(async (signal) => {
    const interrupted = once(signal, 'abort');
    await server.listen(port);
    printLines([`Open ${server.url}`]);
    process.stderr.write('Only this machine can reach that page. Ctrl-C ends it.\n');
    await interrupted;
    await server.close();
  });
}

function allSubjects(folder: string): Subject[] {
  return [
    ...bundledLessons().map((lesson) => lessonSubject(lesson, folder)),
    ...listExercises().map((exercise) => exerciseSubject(exercise, folder)),
  ];
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folder need not be there yet: the first copy makes it. */
export function serveLab(folder: string, port: number | undefined): Promise<void> {
  if (isFile(folder)) {
    throw new InputError('ERR_INVALID_OPTION', `${folder} is not a folder. To step through a file, use explore --step`);
  }
  return serve(allSubjects(folder), undefined, port);
}

export function stepLesson(lesson: Lesson | undefined, isFixed: boolean, port: number | undefined): Promise<void> {
  if (lesson === undefined) return serveLab('.', port);
  if (lesson.introduction?.kind === 'speed') {
    throw new InputError('ERR_INVALID_OPTION', `--step is for correctness lessons, and ${lesson.name} is on speed`);
  }
  const isBundled = bundledLessons().some(({ file }) => file === lesson.file);
  const subjects = isBundled ? allSubjects('.') : [ownLessonSubject(lesson)];
  return serve(subjects, { subject: `lesson/${lesson.name}`, variant: Number(isFixed), steps: [] }, port);
}

/** `data` is the index of the trial to open. The trials have their own options. */
export function stepAnswer(
  exercise: Exercise,
  file: string,
  { data = 0, steps = [] }: ExploreOptions,
  port: number | undefined,
): Promise<void> {
  const subject = { ...exerciseSubject(exercise, dirname(file)), file: resolve(file) };
  const variant = checkInteger('data', data, 0, scenarioOf(exercise, file).trials.length - 1);
  return serve([subject], { subject: subject.text.id, variant, steps }, port);
}

/** The page opens after the `steps` of the options, if they have any. */
export function stepScenario(
  target: string | { readonly lock: string },
  { steps = [], ...options }: ExploreOptions,
  port: number | undefined,
): Promise<void> {
  resolveOptions(options);
  const subject = scenarioSubject(target, options);
  return serve([subject], { subject: subject.text.id, variant: 0, steps }, port);
}
