import { type Command, Option } from 'commander';
import { InputError } from '../../errors.js';
import { renderColumns } from '../../report/internal.js';
import { plainLine, textWidth, wrap } from '../../text/index.js';
import { checkPort, portOption } from '../flags.js';
import { complain, outputWidth, printJson, printLines } from '../output.js';
import { COPY_NEWS, copyLesson, installAdvice } from './copy.js';
import { type BundledLesson, bundledLessons, findLesson, type Lesson } from './file.js';
import type { LessonFlags } from './run.js';

interface Flags extends LessonFlags {
  readonly copy?: string;
  readonly json?: boolean;
  readonly step?: boolean;
  readonly port?: number;
}

function describe({ name, file, introduction }: Lesson): object {
  const { number, kind, title, summary } = introduction ?? {};
  return { name, kind, number, title, summary, file };
}

function list(lessons: readonly BundledLesson[]): void {
  const width = outputWidth() ?? Number.POSITIVE_INFINITY;
  const table = renderColumns<BundledLesson>(
    [
      { title: '', cell: ({ introduction }) => introduction.number, isFigure: true },
      { title: 'Lesson', cell: ({ name }) => name },
      { title: 'Kind', cell: ({ introduction }) => introduction.kind },
      { title: 'What happens', cell: ({ introduction }) => introduction.summary },
    ],
    lessons,
  );
  // A name is there to be typed, so where the table would be cut, each summary goes under its name.
  const stacked = lessons.flatMap(({ name, introduction: { number, kind, summary } }) => [
    `${String(number).padStart(2)}  ${name} (${kind})`,
    `    ${summary}`,
  ]);
  const lines = table.every((line) => textWidth(line) <= width) ? table : stacked;
  const advice = ['', 'Run one with: chestlock lesson NAME [--fixed]', 'Get a copy to edit with --copy DIR.'];
  printLines([...lines, ...advice].map((line) => wrap(line, width)));
}

function copyAll(lessons: readonly Lesson[], folder: string): void {
  const [first] = lessons.map((lesson) => {
    const { file, status } = copyLesson(lesson, folder);
    printLines([plainLine(COPY_NEWS[status](file, 'lesson'))]);
    return file;
  }) as [string];
  const advice = installAdvice(first);
  if (advice) complain('warning', advice);
  printLines([plainLine(`Edit your copy, and run it with: node "${first}" [--fixed]`)]);
}

async function lesson(wanted: string | undefined, { copy, json, step, port, ...flags }: Flags): Promise<void> {
  const chosen = wanted === undefined ? undefined : findLesson(wanted);
  checkPort(port, step, '--step');
  if (step) return (await import('../lab/run.js')).stepLesson(chosen, flags.fixed ?? false, port);
  if (json) return printJson(chosen ? describe(chosen) : bundledLessons().map(describe));
  if (copy !== undefined) return copyAll(chosen ? [chosen] : bundledLessons(), copy);
  if (chosen) {
    const { runLesson } = await import('./run.js');
    process.exitCode = await runLesson(chosen, flags);
  } else if (flags.fixed || flags.replay !== undefined) {
    throw new InputError('ERR_INVALID_OPTION', `--${flags.fixed ? 'fixed' : 'replay'} needs the name of a lesson`);
  } else list(bundledLessons());
}

export function addLessonCommand(program: Command): void {
  program
    .command('lesson')
    .description('list, run or copy the lessons on contention')
    .argument('[name]', "a lesson's name or number, or the path of your own copy")
    .option('--fixed', 'run the fixed form; a speed lesson measures both, and profiles this one')
    .option('--replay <string>', 'run only the schedule of an earlier failure')
    .addOption(new Option('--copy <dir>', 'copy the lesson, or all of them, to edit').conflicts(['replay', 'json']))
    .addOption(new Option('--json', 'describe the lesson, or all of them, as JSON').conflicts(['fixed', 'replay']))
    .addOption(new Option('--step', 'be its scheduler, on a local page').conflicts(['replay', 'copy', 'json']))
    .addOption(portOption())
    .addHelpText(
      'after',
      [
        '\nExamples:',
        '  chestlock lesson lost-update',
        '  chestlock lesson lost-update --fixed',
        '  chestlock lesson lost-update --step',
        '  chestlock lesson lost-update --copy mine',
        '  chestlock lesson mine/lost-update.mjs',
      ].join('\n'),
    )
    .action(lesson);
}
