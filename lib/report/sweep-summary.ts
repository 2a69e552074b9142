import type { Interval } from '../scheduler/sweep/intervals.js';
import type { CellSummary, StrategySummary, SweepSummary } from '../scheduler/sweep/summary.js';
import { counted, figure } from '../text/counts.js';
import { plainLine } from '../text/plain-text.js';
import { wrap } from '../text/wrap.js';
import { type Column, renderColumns } from './columns.js';

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

function tenths(money: number): string {
  return money.toLocaleString('en', { minimumFractionDigits: 1, maximumFractionDigits: 1 });
}

function range(interval: Interval | undefined, show: (end: number) => string): string {
  return interval?.map(show).join(' to ') ?? 'unknown';
}

const COLUMNS: readonly Column<StrategySummary>[] = [
  { title: 'Strategy', cell: ({ name }) => name },
  { title: 'Win rate', cell: ({ winRate }) => percent(winRate), isFigure: true },
  { title: '95% interval', cell: ({ winInterval }) => range(winInterval, percent), isFigure: true },
  { title: 'Ties', cell: ({ ties }) => figure(ties), isFigure: true },
  { title: 'Money', cell: ({ meanMoney }) => tenths(meanMoney), isFigure: true },
  { title: '95% interval', cell: ({ moneyInterval }) => range(moneyInterval, tenths), isFigure: true },
];
const SPARE_COLUMNS = ['Ties', '95% interval', 'Money', '95% interval'];
const FAILURES: Column<StrategySummary> = { title: 'Failed', cell: ({ failures }) => figure(failures), isFigure: true };

function renderCell(cell: CellSummary, maxWidth: number | undefined): string[] {
  const { players, lock, seeds, games, failedAudits, meanElapsedMs, strategies } = cell;
  const facts = [
    `${counted(games, 'game')} over ${counted(seeds, 'seed')}`,
    ...(meanElapsedMs === undefined ? [] : [`${meanElapsedMs.toFixed(2)} ms a game`]),
    ...(failedAudits === 0 ? [] : [counted(failedAudits, 'failed audit')]),
  ];
  const columns = strategies.some(({ failures }) => failures > 0) ? [...COLUMNS, FAILURES] : COLUMNS;
  const title = `${counted(players, 'player')}, lock ${plainLine(lock)}: ${facts.join(', ')}`;
  return [wrap(title, maxWidth), ...renderColumns(columns, strategies, maxWidth, SPARE_COLUMNS), ''];
}

function verdict({ games, missing, failedPlayers, failedAudits, firstFault }: SweepSummary): string[] {
  const done = missing === 0 ? counted(games, 'game') : `${figure(games)} of ${counted(games + missing, 'game')}`;
  if (firstFault === undefined) return [`${done}. No player and no audit failed.`];
  return [
    `${done}. FAILED: ${counted(failedPlayers, 'player')} and ${counted(failedAudits, 'audit')}.`,
    plainLine(`First in game ${firstFault.game}, seed ${firstFault.seed}: ${firstFault.message}`),
  ];
}

/** A table for each cell of the grid, then what went wrong, if anything did. */
export function renderSweepSummary(summary: SweepSummary, maxWidth?: number): string[] {
  const tables = summary.cells.flatMap((cell) => renderCell(cell, maxWidth));
  return [...tables, ...verdict(summary).map((line) => wrap(line, maxWidth))];
}
