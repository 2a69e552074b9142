// Lessons, exercises and users' scenarios, as the lab's server takes them.

import { basename, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError } from '../../errors.js';
import type { ExploreOptions } from '../../explore/index.js';
import { DEFAULTS } from '../../explore/internal.js';
import {
  type Exercise,
  exerciseNamedIn,
  lessonAnywhere,
  type Subject,
  scenarioOf,
  type Variant,
} from '../../lab/internal.js';
import { shortPath } from '../../text/index.js';
import { lockUrl, moduleUrl } from '../../threads/index.js';
import { copyLesson, installAdvice } from '../lesson/copy.js';
import { findForm, findLesson, type Lesson, searchOf } from '../lesson/file.js';
import { quoteForShell } from '../quote.js';

/** `target` is what names the scenario after `chestlock explore`. Only the options that bear on one schedule follow. */
function commandFor(target: readonly string[], options: ExploreOptions): Variant['command'] {
  const { data, allowRaces, maxKills = 0, maxSteps = DEFAULTS.maxSteps, maxSpins = DEFAULTS.maxSpins } = options;
  const words = [
    ...target,
    ...(data === undefined ? [] : ['--data', JSON.stringify(data)]),
    ...(allowRaces ? ['--allow-races'] : []),
    ...(maxKills === 0 ? [] : ['--max-kills', String(maxKills)]),
    ...(maxSteps === DEFAULTS.maxSteps ? [] : ['--max-steps', String(maxSteps)]),
    ...(maxSpins === DEFAULTS.maxSpins ? [] : ['--max-spins', String(maxSpins)]),
  ];
  return (steps) => `chestlock explore ${[...words, '--steps', steps.join(',')].map(quoteForShell).join(' ')}`;
}

function formsOf(file: string): Variant[] {
  const href = installAdvice(file) === undefined ? pathToFileURL(file).href : lessonAnywhere(file);
  const lesson = findLesson(file);
  const fix = findForm(lesson, 'Fixed');
  return [undefined, true].map((isFixed) => {
    const options = { ...searchOf(lesson), data: isFixed };
    const title = isFixed ? 'The fixed form' : 'The broken form';
    return {
      title,
      folded: fix && !isFixed ? { ...fix, label: 'The fixed form is left out here.' } : undefined,
      role: 'scenario',
      href,
      options,
      command: commandFor([shortPath(file)], options),
    };
  });
}

/** A learner's lesson, given by its path. */
export function ownLessonSubject({ name, file, introduction }: Lesson): Subject {
  const { number, kind, title = name, summary = '', paragraphs = [] } = introduction ?? {};
  const runWith = kind === 'speed' ? `chestlock lesson ${name}` : undefined;
  const text = { id: `lesson/${name}`, kind: 'lesson', number, title, summary, paragraphs, runWith } as const;
  return { text, file, variantsOf: formsOf };
}

/** A bundled lesson, or the copy of it in `folder` once there is one. */
export function lessonSubject(lesson: Lesson, folder: string): Subject {
  return {
    ...ownLessonSubject(lesson),
    file: resolve(join(folder, basename(lesson.file))),
    bundledFile: lesson.file,
    copy: () => copyLesson(lesson, folder),
  };
}

/** An exercise's stub, or the answer in `folder` once there is one. */
export function exerciseSubject(exercise: Exercise, folder: string): Subject {
  const { name, number, title, summary, paragraphs } = exercise;
  return {
    text: { id: `exercise/${name}`, kind: 'exercise', number, title, summary, paragraphs },
    exercise,
    file: resolve(join(folder, basename(exercise.file))),
    bundledFile: exercise.file,
    copy: () => copyLesson(exercise, folder),
    variantsOf(file) {
      const { href, trials } = scenarioOf(exercise, file);
      return trials.map(({ title, options }) => ({
        title,
        role: 'scenario',
        href,
        options,
        command: commandFor([exerciseNamedIn(file) ? shortPath(file) : href], options),
      }));
    },
  };
}

export function scenarioSubject(target: string | { readonly lock: string }, options: ExploreOptions): Subject {
  const isLock = typeof target !== 'string';
  const href = isLock ? lockUrl(target.lock) : moduleUrl('scenario', target);
  if (!href.startsWith('file:'))
    throw new InputError('ERR_INVALID_OPTION', '--step needs a scenario that is in a file');
  const file = fileURLToPath(href);
  const command = commandFor(isLock ? ['--lock', target.lock] : [target], options);
  const summary = isLock ? 'threads take this lock, and no two may hold it at once.' : '';
  return {
    text: { id: 'scenario', kind: 'scenario', title: basename(file), summary, paragraphs: [] },
    file,
    variantsOf: () => [{ title: basename(file), role: isLock ? 'lock' : 'scenario', href, options, command }],
  };
}
