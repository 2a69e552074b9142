import { checkChoice } from '../../../errors.js';
import type { SweepFormat } from '../options.js';
import { csvRows } from './csv-rows.js';
import { jsonLines } from './json-lines.js';
import type { Layout } from './layout.js';

export const LAYOUTS: Readonly<Record<SweepFormat, Layout>> = { jsonl: jsonLines, csv: csvRows };

/** The format that was asked for, checked, or else the one that the file's name suggests. */
export function formatFor(asked: SweepFormat | undefined, path = ''): SweepFormat {
  return checkChoice('format', asked ?? (/\.csv$/i.test(path) ? 'csv' : 'jsonl'), ['jsonl', 'csv']);
}
