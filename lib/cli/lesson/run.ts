import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { InputError } from '../../errors.js';
import { decodeReplay } from '../../explore/internal.js';
import { plainText, wrap } from '../../text/index.js';
import { untilInterrupted } from '../interrupt.js';
import { EXIT, printLines, proseWidth } from '../output.js';
import { installAdvice } from './copy.js';
import { type Form, type Lesson, listForm } from './file.js';

/** The flags that a lesson's file takes. */
export interface LessonFlags {
  readonly fixed?: boolean;
  readonly replay?: string;
}

function present(lesson: Lesson, isFixed: boolean): string[] {
  if (!lesson.introduction) return [];
  const { number, kind, title, summary, paragraphs } = lesson.introduction;
  const prose = [`Lesson ${number}. ${title}: ${summary}`, ...paragraphs].join('\n\n');
  const forms: Form[] = kind === 'speed' ? ['Broken', 'Fixed'] : [isFixed ? 'Fixed' : 'Broken'];
  const parts = [
    wrap(prose, proseWidth()),
    ...forms.map((form) => listForm(lesson, form).join('\n')),
    kind === 'speed' ? 'Measuring both forms:' : `Exploring the ${isFixed ? 'fixed' : 'broken'} form:`,
  ];
  return parts.filter((part) => part !== '').map((part) => `${plainText(part)}\n`);
}

/** Prints a lesson's text, and runs its file just as `node FILE` would. It gives that run's exit code. */
export async function runLesson(lesson: Lesson, { fixed = false, replay }: LessonFlags): Promise<number> {
  const advice = installAdvice(lesson.file);
  if (advice) throw new InputError('ERR_NOT_INSTALLED', advice);
  if (replay !== undefined) {
    if (lesson.introduction?.kind === 'speed') {
      throw new InputError('ERR_INVALID_OPTION', `--replay is for correctness lessons, and ${lesson.name} is on speed`);
    }
    decodeReplay(replay);
  }
  printLines(present(lesson, fixed));
  const words = [lesson.file, ...(fixed ? ['--fixed'] : []), ...(replay === undefined ? [] : ['--replay', replay])];
  return untilInterrupted(async (signal) => {
    // Output for a pipe goes through this process, which ends quietly, and ends the lesson, if the reader leaves.
    const stdout = process.stdout.isTTY ? 'inherit' : 'pipe';
    // Run from its own folder, a lesson's messages name it by a short path.
    const child = spawn(process.execPath, words, { cwd: dirname(lesson.file), stdio: ['inherit', stdout, 'inherit'] });
    child.stdout?.pipe(process.stdout);
    signal.addEventListener('abort', () => child.kill());
    process.once('exit', () => child.kill());
    const [code] = await once(child, 'close');
    return signal.aborted ? EXIT.interrupted : (code ?? EXIT.fault);
  });
}
