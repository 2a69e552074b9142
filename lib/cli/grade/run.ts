import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { InputError } from '../../errors.js';
import { type Mark, type MarkOptions, markFile } from '../../lab/internal.js';
import { counted } from '../../text/index.js';
import { untilInterrupted } from '../interrupt.js';
import { complain, EXIT, finishBeforeExit, printJson, printLines } from '../output.js';
import { startProgress } from '../progress.js';
import { checkWritable, writeFlagFile } from '../report-files.js';
import { type AnswerFile, findAnswers } from './find-answers.js';
import { markAsJson, markLines, marksAsCsv, totals } from './marks.js';

export interface GradeFlags extends Pick<MarkOptions, 'timeoutMs' | 'maxMemoryMb'> {
  readonly json?: boolean;
  readonly csv?: string;
  readonly jobs?: number;
}

function checkCsvFile(csv: string, answers: readonly AnswerFile[]): void {
  const path = checkWritable('csv', csv);
  const isIt = ({ file }: AnswerFile): boolean => {
    try {
      return realpathSync(file) === path;
    } catch {
      return false;
    }
  };
  if (answers.some(isIt)) throw new InputError('ERR_CANNOT_WRITE', `--csv would write over the answer "${csv}"`);
}

/** Marks several files at once, and gives the marks in the files' order. After Ctrl-C it gives those that it has. */
async function markAll(answers: readonly AnswerFile[], flags: GradeFlags, signal: AbortSignal): Promise<Mark[]> {
  const { json, timeoutMs, maxMemoryMb, jobs = Math.ceil(availableParallelism() / 2) } = flags;
  const progress = startProgress('files');
  const marks: (Mark | undefined)[] = answers.map(() => undefined);
  let [done, printed] = [0, 0];
  const printUpTo = (end: number): void => {
    for (; printed < end; printed++) {
      const mark = marks[printed];
      progress.clear();
      if (mark && !json) printLines(markLines(mark, (answers[printed] as AnswerFile).exercise));
    }
  };
  const queue = answers.entries();
  const work = async (): Promise<void> => {
    for (const [at, { exercise, file }] of queue) {
      progress.update(done, answers.length, `files, at ${file}`);
      try {
        marks[at] = await markFile(exercise, file, { timeoutMs, maxMemoryMb, signal });
      } catch (error) {
        if (signal.aborted) return;
        throw error;
      }
      done++;
      if (marks[at].verdict !== 'passed') process.exitCode ??= EXIT.fault;
      printUpTo(marks.includes(undefined) ? marks.indexOf(undefined) : marks.length);
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, answers.length) }, work)).finally(progress.stop);
  printUpTo(marks.length);
  return marks.filter((mark) => mark !== undefined);
}

async function markAndReport(answers: readonly AnswerFile[], flags: GradeFlags): Promise<void> {
  const marks = await untilInterrupted((signal) => markAll(answers, flags, signal));
  if (marks.length < answers.length) {
    complain('warning', `interrupted, with ${counted(answers.length - marks.length, 'file')} not marked`);
  }
  if (flags.json) printJson(marks.map(markAsJson));
  else if (answers.length > 1) printLines([totals(marks)]);
  // An earlier run's marks are worth more than none.
  if (flags.csv === undefined || marks.length === 0) return;
  await writeFlagFile('csv', flags.csv, marksAsCsv(marks));
}

/** Runs `chestlock grade`. */
export function grade(paths: readonly string[], flags: GradeFlags): Promise<void> {
  const answers = findAnswers(paths, (message) => complain('warning', message));
  if (flags.csv === undefined) return markAndReport(answers, flags);
  checkCsvFile(flags.csv, answers);
  // The file is wanted even if nobody reads the output to its end.
  return finishBeforeExit(markAndReport(answers, flags));
}
