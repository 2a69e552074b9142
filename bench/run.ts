// Runs a plan.

import { setMaxListeners } from 'node:events';
import { availableParallelism, cpus, release, totalmem } from 'node:os';
import { readManifest } from '../lib/package-files.js';
import { measure } from './harness/measure.js';
import { Scope } from './harness/scope.js';
import type { PlannedSuite } from './plan.js';
import { type BenchResult, type CaseResult, RESULT_FORMAT, RESULT_KIND, type RunHeader } from './result.js';

export interface Watcher {
  /** Ends the run early, with the cases that have finished. */
  readonly signal: AbortSignal;
  onStart(id: string, done: number, total: number): void;
  onResult(result: CaseResult): void;
}

export function newHeader(durationMs: number, rounds: number): RunHeader {
  return {
    kind: RESULT_KIND,
    format: RESULT_FORMAT,
    chestlock: readManifest().version,
    startedAt: new Date().toISOString(),
    machine: {
      node: process.versions.node,
      platform: `${process.platform} ${release()} ${process.arch}`,
      cpu: cpus()[0]?.model.trim() ?? 'unknown',
      cores: availableParallelism(),
      memoryMb: Math.round(totalmem() / 1e6),
    },
    durationMs,
    rounds,
  };
}

export async function runPlan(
  plan: readonly PlannedSuite[],
  header: RunHeader,
  watcher: Watcher,
): Promise<BenchResult> {
  const { durationMs, rounds } = header;
  const { signal } = watcher;
  // Every lock's process listens.
  setMaxListeners(0, signal);
  const all = plan.flatMap(({ cases }) => cases);
  const results: CaseResult[] = [];
  function record(result: CaseResult | undefined): void {
    if (!result) return;
    results.push(result);
    watcher.onResult(result);
  }

  try {
    for (const { suite, cases } of plan) {
      await Scope.around(async (suiteScope) => {
        for (const each of cases) {
          watcher.onStart(each.id, all.indexOf(each), all.length);
          record(
            await Scope.around((scope) => measure(each.id, each, rounds, { durationMs, scope, suiteScope, signal })),
          );
        }
      });
      record(suite.conclude?.(results));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return { ...header, cancelled: signal.aborted, cases: results };
}
