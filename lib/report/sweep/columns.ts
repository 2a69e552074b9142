// The table of a contention sweep's cells, for a terminal and for the page.
import { duration } from '../duration.js';
import { AXES, AXIS_TITLES, type MeasuredCell } from './curves.js';
import { amount, given, wholePercent } from './format.js';

export interface CellColumn {
  readonly title: string;
  /** What it is sorted by. `undefined` where the cell has none. */
  value(cell: MeasuredCell): number | string | undefined;
  text(cell: MeasuredCell): string;
}

function column<Value extends number | string>(
  title: string,
  value: (cell: MeasuredCell) => Value | undefined,
  show: (value: Value) => string,
): CellColumn {
  return {
    title,
    value,
    text(cell) {
      const found = value(cell);
      return found === undefined ? '-' : show(found);
    },
  };
}

/** The distance from a mean to the further end of its interval, to two digits. */
function marginOf(mean: number | undefined, interval: readonly number[] | undefined): number | undefined {
  if (mean === undefined || interval === undefined) return undefined;
  return Number(Math.max(...interval.map((end) => Math.abs(end - mean))).toPrecision(2));
}

const FIGURES: readonly CellColumn[] = [
  column('Moves/s', (cell) => cell.movesPerSecond, amount),
  column('±', (cell) => marginOf(cell.movesPerSecond, cell.movesPerSecondInterval), amount),
  column('Theory', (cell) => cell.theory?.movesPerSecond, amount),
  column('Mean wait', (cell) => cell.meanWaitMs, duration),
  column('±', (cell) => marginOf(cell.meanWaitMs, cell.meanWaitMsInterval), duration),
  column('Theory', (cell) => (cell.meanWaitMs === undefined ? undefined : cell.theory?.meanWaitMs), duration),
  column('Longest', (cell) => cell.longestWaitMs, duration),
  column(
    'Fairness',
    (cell) => cell.fairness,
    (index) => index.toFixed(2),
  ),
  column('Held', (cell) => cell.utilisation, wholePercent),
  column('Busiest lock', (cell) => cell.busiestLock, String),
];

/** Players, whatever else tells the cells apart, and the figures that any of them has. */
export function columnsOf(cells: readonly MeasuredCell[]): CellColumn[] {
  const varies = ({ value }: CellColumn): boolean => new Set(cells.map(value)).size > 1;
  const sharesThreads = cells.some(({ threads, players }) => threads < players);
  const [players, ...others] = AXES.filter((axis) => axis !== 'threads' || sharesThreads).map((axis) =>
    column(AXIS_TITLES[axis], (cell) => cell[axis], given),
  );
  return [
    players as CellColumn,
    ...[column('Lock', (cell) => cell.lock, String), ...others].filter(varies),
    ...FIGURES.filter(({ value }) => cells.some((cell) => value(cell) !== undefined)),
  ];
}
