import type { CellSummary, StrategySummary, SweepSummary } from '../../game/index.js';
import type { Interval } from '../../game/internal.js';
import { counted, figure, plainLine, wrap } from '../../text/index.js';
import { columnsOf } from '../sweep/columns.js';
import { AXES, curvesOf, describeValue, type MeasuredCell, measuredCells } from '../sweep/curves.js';
import { verdictOf } from '../sweep/verdict.js';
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

/** The values of the axes other than players and lock that tell a cell from the rest. */
function describeSetup(cell: CellSummary, all: readonly CellSummary[]): string[] {
  const alike = all.filter(({ players }) => players === cell.players);
  return AXES.flatMap((axis) => {
    const value = cell[axis];
    return value !== undefined && alike.some((other) => other[axis] !== value) ? describeValue(axis, value) : [];
  });
}

function renderCell(cell: CellSummary, all: readonly CellSummary[], maxWidth: number | undefined): string[] {
  const { players, lock, seeds, games, failedAudits, meanElapsedMs, strategies } = cell;
  const facts = [
    `${counted(games, 'game')} over ${counted(seeds, 'seed')}`,
    ...(meanElapsedMs === undefined
      ? []
      : [`${meanElapsedMs.toFixed(2)} ms a game${cell.clock === 'virtual' ? ' in virtual time' : ''}`]),
    ...(failedAudits === 0 ? [] : [counted(failedAudits, 'failed audit')]),
  ];
  const columns = strategies.some(({ failures }) => failures > 0) ? [...COLUMNS, FAILURES] : COLUMNS;
  const setup = [counted(players, 'player'), `lock ${plainLine(lock)}`, ...describeSetup(cell, all)];
  const title = `${setup.join(', ')}: ${facts.join(', ')}`;
  return [wrap(title, maxWidth), ...renderColumns(columns, strategies, maxWidth, SPARE_COLUMNS), ''];
}

const SPARE_FIGURES = ['Busiest lock', 'Longest', 'Fairness', 'Theory', 'Theory', '±', 'Held', '±'];

function renderContention(cells: readonly MeasuredCell[], maxWidth: number | undefined): string[] {
  if (cells[0] === undefined) return [];
  const { axis, curves, shared } = curvesOf(cells);
  const columns = columnsOf(cells).map(({ title, text, value }) => ({
    title,
    cell: text,
    isFigure: cells.every((cell) => typeof value(cell) !== 'string'),
  }));
  const rows = [...new Set(curves.flatMap((curve) => curve.cells))];
  return [
    wrap(
      `On the ${cells[0].clock} clock: ${[...shared, `${cells[0].timing} times`].join(', ')}. ± is for 95%.`,
      maxWidth,
    ),
    ...renderColumns(columns, rows, maxWidth, SPARE_FIGURES),
    '',
    ...curves.map((curve) => wrap(verdictOf(curve, axis), maxWidth)),
  ];
}

function verdict({ games, missing, failedPlayers, failedAudits, firstFault }: SweepSummary): string[] {
  const done = missing === 0 ? counted(games, 'game') : `${figure(games)} of ${counted(games + missing, 'game')}`;
  if (firstFault === undefined) return [`${done}. No player and no audit failed.`];
  return [
    `${done}. FAILED: ${counted(failedPlayers, 'player')} and ${counted(failedAudits, 'audit')}.`,
    plainLine(`First in game ${firstFault.game}, seed ${firstFault.seed}: ${firstFault.message}`),
  ];
}

/** Who won in each cell of the grid, how the players contended, and then what went wrong, if anything did. */
export function renderSweepSummary(summary: SweepSummary, maxWidth?: number): string[] {
  const { cells } = summary;
  const measured = measuredCells(cells);
  // With one strategy, a table of wins says nothing that the table of contention doesn't.
  const isRace =
    measured.length < cells.length ||
    new Set(cells.flatMap(({ strategies }) => strategies.map(({ name }) => name))).size > 1;
  const tables = isRace ? cells.flatMap((cell) => renderCell(cell, cells, maxWidth)) : [];
  return [...tables, ...renderContention(measured, maxWidth), ...verdict(summary).map((line) => wrap(line, maxWidth))];
}
