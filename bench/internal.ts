// What the command line may use of the benchmarks.
export type { AddedLock, Work } from './harness/case.js';
export { type PlannedSuite, planRun, type Selection, userRowName } from './plan.js';
export { compareResults, renderComparison } from './report/compare.js';
export { renderCsv } from './report/csv.js';
export { renderHtml } from './report/html.js';
export { parseResult } from './report/read-result.js';
export { renderCase, renderHeader } from './report/table.js';
export type { BenchResult } from './result.js';
export { newHeader, runPlan } from './run.js';
