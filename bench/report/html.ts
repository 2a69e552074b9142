import { renderPage } from '../../lib/report/internal.js';
import type { BenchResult } from '../result.js';
import bundle from './page/main.ts?page';

/** One page that works offline: the scaling curves, then every figure and row. */
export function renderHtml(result: BenchResult): string {
  return renderPage({ title: 'chestlock benchmarks', bundle, data: result });
}
