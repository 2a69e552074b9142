import type { SweepSummary } from '../scheduler/sweep/summary.js';
import { asText, csvLine } from '../text/csv.js';

const COLUMNS = [
  ...(['players', 'lock', 'name', 'winRate', 'winLow', 'winHigh', 'meanMoney', 'moneyLow', 'moneyHigh'] as const),
  ...(['seeds', 'games', 'wins', 'ties', 'failures', 'failedAudits', 'meanElapsedMs'] as const),
  ...(['missing', 'sweep', 'format'] as const),
];

/** A row for each strategy in each cell. Every row names its sweep, so that the summaries of several can be joined. */
export function renderSweepCsv({ cells, missing, sweep, format }: SweepSummary): string {
  const rows = cells.flatMap((cell) =>
    cell.strategies.map((strategy) => {
      const [winLow, winHigh] = strategy.winInterval;
      const [moneyLow, moneyHigh] = strategy.moneyInterval ?? [];
      const names = { lock: asText(cell.lock), name: asText(strategy.name) };
      const row = { ...cell, ...strategy, ...names, winLow, winHigh, moneyLow, moneyHigh, missing, sweep, format };
      return COLUMNS.map((column) => row[column] ?? '');
    }),
  );
  return [COLUMNS, ...rows].map((row) => `${csvLine(row)}\r\n`).join('');
}
