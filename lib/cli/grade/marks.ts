// Marks as text, JSON and CSV.
import type { Failure } from '../../explore/index.js';
import { type Exercise, exerciseNamedIn, type Mark, scenarioOf, type Verdict } from '../../lab/internal.js';
import { asText, counted, csvLine, plainLine, plainText } from '../../text/index.js';
import { quoteForShell } from '../quote.js';

const FORMAT = 1;
const VERDICTS: readonly Verdict[] = ['passed', 'failed', 'error'];
const INDENT = ' '.repeat(8);

function failureOf({ trials }: Mark): { index: number; title: string; failure: Failure } | undefined {
  const last = trials.at(-1);
  return last?.outcome.status === 'failed' ? { ...last, failure: last.outcome.failure } : undefined;
}

/** The verdict, and below it the reason and any schedule. */
export function markLines(mark: Mark, exercise: Exercise): string[] {
  const { file, verdict, message } = mark;
  const details = [message];
  const found = failureOf(mark);
  if (found) details.unshift(`In the trial "${found.title}":`);
  if (found && found.failure.replay !== '') {
    const target = exerciseNamedIn(file) ? file : scenarioOf(exercise, file).href;
    const again = `chestlock explore ${quoteForShell(target)} --data ${found.index} --replay ${found.failure.replay}`;
    details.push('', found.failure.trace, '', `Run this schedule again: ${plainLine(again)}`, '');
  }
  const indented = plainText(details.join('\n')).replace(/^(?=.)/gm, INDENT);
  return [`${verdict.padEnd(INDENT.length)}${plainLine(file)}`, indented];
}

export function totals(marks: readonly Mark[]): string {
  const counts = VERDICTS.map((verdict) => {
    const { length } = marks.filter((mark) => mark.verdict === verdict);
    return verdict === 'error' ? counted(length, 'error') : `${length} ${verdict}`;
  });
  return `${counted(marks.length, 'file')}: ${counts.join(', ')}`;
}

export function markAsJson(mark: Mark): object {
  const { file, exercise, verdict, message } = mark;
  const trials = mark.trials.map(({ index, title, outcome }) => {
    const { status, schedules } = outcome;
    const cover = outcome.status === 'passed' && { complete: outcome.complete, bound: outcome.bound };
    return { index, title, status, schedules, ...cover };
  });
  return { format: FORMAT, file, exercise, verdict, message, trials, failure: failureOf(mark)?.failure };
}

export function marksAsCsv(marks: readonly Mark[]): string {
  const rows = marks.map(({ file, exercise, verdict, message }) => [
    asText(plainLine(file)),
    exercise,
    verdict,
    plainLine(message).replace(/ +/g, ' '),
    FORMAT,
  ]);
  return [['file', 'exercise', 'verdict', 'message', 'format'], ...rows].map((row) => `${csvLine(row)}\n`).join('');
}
