import type { BenchResult, Work } from '../../../bench/internal.js';
import {
  compareResults,
  newHeader,
  type PlannedSuite,
  planRun,
  renderCase,
  renderComparison,
  renderHeader,
  runPlan,
  type Selection,
} from '../../../bench/internal.js';
import { plainLine } from '../../text/index.js';
import { untilInterrupted } from '../interrupt.js';
import { complain, outputWidth, printJson, printLines } from '../output.js';
import { startProgress } from '../progress.js';
import { openAddedLocks, splitLocks } from './added-locks.js';
import { checkOutputs, type FileFlags, readBaseline, writeOutputs } from './files.js';

export interface BenchFlags extends FileFlags, Omit<Selection, 'suites' | 'addedLocks' | 'works'> {
  readonly lock?: readonly string[];
  readonly work?: readonly Work[];
  readonly durationMs: number;
  readonly rounds: number;
  readonly list?: boolean;
  readonly json?: boolean;
}

function list(plan: readonly PlannedSuite[], asJson: boolean | undefined): void {
  const cases = plan
    .flatMap((suite) => suite.cases)
    .map(({ id, title, entrants }) => ({ id, title, rows: entrants.map(({ name }) => name) }));
  if (asJson) printJson({ cases });
  else printLines(cases.flatMap(({ id, title, rows }) => [`${id}: ${title}`, `  ${plainLine(rows.join(', '))}`]));
}

/** Prints each case as it ends, unless the result is to be JSON. */
function runShowing(plan: readonly PlannedSuite[], { durationMs, rounds, json }: BenchFlags): Promise<BenchResult> {
  const header = newHeader(durationMs, rounds);
  if (!json) printLines(renderHeader(header));
  const progress = startProgress('cases');
  return untilInterrupted((signal) =>
    runPlan(plan, header, {
      signal,
      onStart: (id, done, total) => progress.update(done, total, `cases, now ${id}`),
      onResult(result) {
        progress.clear();
        if (!json) printLines(renderCase(result, outputWidth()));
      },
    }),
  ).finally(() => progress.stop());
}

export async function runBench(suites: readonly string[], flags: BenchFlags): Promise<void> {
  const locks = flags.lock?.flatMap(splitLocks) ?? [];
  const threads = flags.threads && [...new Set(flags.threads)].sort((a, b) => a - b);
  const plan = planRun({ ...flags, suites, threads, works: flags.work, addedLocks: await openAddedLocks(locks) });
  if (flags.list) return list(plan, flags.json);
  const baseline = flags.compare === undefined ? undefined : await readBaseline(flags.compare);
  await checkOutputs(flags, locks);

  const measured = await runShowing(plan, flags);
  const comparison = baseline && compareResults(baseline, measured);
  const result = { ...measured, comparison };
  if (flags.json) printJson(result);
  else if (comparison) printLines(renderComparison(comparison, outputWidth()));
  // Part of a run must not replace a whole one.
  if (result.cancelled) complain('warning', 'interrupted: these are the cases that had ended, and no file was written');
  else await writeOutputs(flags, result);
}
