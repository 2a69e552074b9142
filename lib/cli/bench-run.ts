import { basename } from 'node:path';
import type { Choices } from '../../bench/harness/case.js';
import { type PlannedSuite, planRun, type Selection, userRowName } from '../../bench/plan.js';
import { compareResults, renderComparison } from '../../bench/report/compare.js';
import { renderCase, renderHeader } from '../../bench/report/table.js';
import type { BenchResult } from '../../bench/result.js';
import { newHeader, runPlan } from '../../bench/run.js';
import { plainLine } from '../text/plain-text.js';
import { moduleUrl } from '../threads/load-module.js';
import { loadLock } from '../threads/user-modules.js';
import { checkOutputs, type FileFlags, readBaseline, writeOutputs } from './bench-files.js';
import { untilInterrupted } from './interrupt.js';
import { complain, outputWidth, printJson, printLines } from './output.js';
import { startProgress } from './progress.js';

export interface BenchFlags extends FileFlags, Omit<Selection, 'suites' | 'userLock'> {
  readonly durationMs: number;
  readonly rounds: number;
  readonly list?: boolean;
  readonly json?: boolean;
}

async function openUserLock(file: string): Promise<Choices['userLock']> {
  const href = moduleUrl('lock', file);
  const { name } = await loadLock(href);
  return { href, name: userRowName(name || basename(file)) };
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
  const userLock = flags.lock === undefined ? undefined : await openUserLock(flags.lock);
  const plan = planRun({ ...flags, suites, userLock });
  if (flags.list) return list(plan, flags.json);
  const baseline = flags.compare === undefined ? undefined : await readBaseline(flags.compare);
  await checkOutputs(flags);

  const measured = await runShowing(plan, flags);
  const comparison = baseline && compareResults(baseline, measured);
  const result = { ...measured, comparison };
  if (flags.json) printJson(result);
  else if (comparison) printLines(renderComparison(comparison, outputWidth()));
  // Part of a run must not replace a whole one.
  if (result.cancelled) complain('warning', 'interrupted: these are the cases that had ended, and no file was written');
  else await writeOutputs(flags, result);
}
