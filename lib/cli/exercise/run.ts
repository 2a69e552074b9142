import { type Exercise, findExercise, listExercises } from '../../lab/internal.js';
import { plainLine, textWidth, wrap } from '../../text/index.js';
import { COPY_NEWS, copyLesson } from '../lesson/copy.js';
import { outputWidth, printJson, printLines, proseWidth } from '../output.js';
import { quoteForShell } from '../quote.js';

export interface ExerciseFlags {
  readonly copy?: string;
  readonly json?: boolean;
}

function describe({ name, title, number, summary, file }: Exercise): object {
  return { name, title, number, summary, file };
}

function list(exercises: readonly Exercise[]): void {
  const width = outputWidth() ?? Number.POSITIVE_INFINITY;
  const longest = Math.max(...exercises.map(({ name }) => name.length));
  const label = ({ number, name }: Exercise): string => `${String(number).padStart(2)}  ${name}`;
  const table = exercises.map((each) => `${label(each).padEnd(longest + 6)}${each.title}`);
  const stacked = exercises.flatMap((each) => [label(each), `    ${each.title}`]);
  const lines = table.every((line) => textWidth(line) <= width) ? table : stacked;
  const advice = ['', 'Read one with: chestlock exercise NAME', 'Get a copy to solve with --copy DIR.'];
  printLines([...lines, ...advice].map((line) => wrap(line, width)));
}

function show({ name, number, title, summary, paragraphs, source }: Exercise): void {
  const width = proseWidth();
  const task = paragraphs.map((text) =>
    text.startsWith('- ') ? `- ${wrap(text.slice(2), width - 2).replaceAll('\n', '\n  ')}` : `\n${wrap(text, width)}`,
  );
  const stub = source.slice(source.indexOf('*/') + 2).trim();
  const advice = `Get a copy to solve with: chestlock exercise ${name} --copy DIR`;
  printLines([wrap(`Exercise ${number}. ${title}: ${summary}`, width), ...task, '', stub, '', wrap(advice, width)]);
}

function copyAll(exercises: readonly Exercise[], folder: string): void {
  const files = exercises.map((exercise) => {
    const { file, status } = copyLesson(exercise, folder);
    printLines([plainLine(COPY_NEWS[status](file, 'exercise'))]);
    return file;
  });
  const target = quoteForShell(files.length === 1 ? (files[0] as string) : folder);
  printLines([plainLine(`Write your answer, and mark it with: chestlock grade ${target}`)]);
}

/** Runs `chestlock exercise`. */
export function runExercise(wanted: string | undefined, { copy, json }: ExerciseFlags): void {
  const chosen = wanted === undefined ? undefined : findExercise(wanted);
  if (json) printJson(chosen ? describe(chosen) : listExercises().map(describe));
  else if (copy !== undefined) copyAll(chosen ? [chosen] : listExercises(), copy);
  else if (chosen) show(chosen);
  else list(listExercises());
}
