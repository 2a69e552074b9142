import { csvLine } from '../../lib/text/index.js';
import type { BenchResult, CaseResult } from '../result.js';

const COLUMNS = [
  ...['case', 'threads', 'record', 'name', 'value', 'unit', 'marginPercent', 'least', 'most', 'atLeast', 'atMost'],
  ...['cpuNs', 'waitP50Ns', 'waitP99Ns', 'fairness', 'peakMb', 'fault', 'reason'],
  ...['format', 'chestlock', 'startedAt', 'node', 'platform', 'cpu', 'cores', 'memoryMb'],
];

function recordsOf({ unit, rows, skipped, figures }: CaseResult): object[] {
  return [
    ...rows.map(({ perSecond, rounds, ...row }) => ({
      record: 'row',
      ...row,
      value: perSecond,
      unit: `${unit}/s`,
      least: Math.min(...rounds),
      most: Math.max(...rounds),
    })),
    ...skipped.map((entrant) => ({ record: 'skipped', ...entrant })),
    ...figures.map(({ range, target, ...figure }) => ({
      record: 'figure',
      ...figure,
      ...target,
      least: range?.[0],
      most: range?.[1],
    })),
  ];
}

/** One line for each row, skipped entrant and figure. Each line names the machine, so that files can be joined. */
export function renderCsv({ cases, machine, format, chestlock, startedAt }: BenchResult): string {
  const run = { format, chestlock, startedAt, ...machine };
  const lines = cases.flatMap((each) =>
    recordsOf(each).map((record) => {
      const cells: Record<string, string | number | undefined> = {
        case: each.id,
        threads: each.curve?.threads,
        ...record,
        ...run,
      };
      return COLUMNS.map((column) => cells[column] ?? '');
    }),
  );
  return [COLUMNS, ...lines].map((cells) => `${csvLine(cells)}\n`).join('');
}
