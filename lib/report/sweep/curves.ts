// Sorts a contention sweep's cells into curves: one axis of the grid goes along the curves, and the others tell them apart.
import type { CellSummary } from '../../game/index.js';
import { counted, plainLine } from '../../text/index.js';
import { given } from './format.js';

/** A cell that has a throughput, and so its setup too. */
export type MeasuredCell = CellSummary &
  Required<Pick<CellSummary, 'movesPerSecond' | 'holdMs' | 'thinkMs' | 'places' | 'threads' | 'timing' | 'clock'>>;

/** The first of them that varies goes along the curves. */
export const AXES = ['players', 'threads', 'places', 'holdMs', 'thinkMs'] as const;
export type Axis = (typeof AXES)[number];

export const AXIS_TITLES: Readonly<Record<Axis, string>> = {
  players: 'Players',
  threads: 'Threads',
  places: 'Places',
  holdMs: 'Hold (ms)',
  thinkMs: 'Think (ms)',
};

/** Such as `8 players` or `hold 5 ms`. */
export function describeValue(axis: Axis, value: number): string {
  if (axis === 'holdMs' || axis === 'thinkMs') return `${axis.replace('Ms', '')} ${given(value)} ms`;
  return counted(value, axis.slice(0, -1));
}

export interface Curve {
  /** What tells it from the others. Empty if there are none. */
  readonly label: string;
  /** In the order of the axis. */
  readonly cells: readonly MeasuredCell[];
}

export interface Curves {
  readonly axis: Axis;
  readonly curves: readonly Curve[];
  /** What all the cells have in common, such as `1 place`. */
  readonly shared: readonly string[];
}

/** One value of something that can tell curves apart. */
interface Choice {
  readonly label: string;
  has(cell: MeasuredCell): boolean;
}

export function measuredCells(cells: readonly CellSummary[]): MeasuredCell[] {
  return cells.filter((cell): cell is MeasuredCell => cell.movesPerSecond !== undefined);
}

function valuesOf(cells: readonly MeasuredCell[], axis: Axis): number[] {
  return [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b);
}

/** A game has no more threads than players, so the curves of several limits on threads share their first cells. */
function threadChoices(cells: readonly MeasuredCell[]): Choice[] {
  const limits = valuesOf(
    cells.filter(({ threads, players }) => threads < players),
    'threads',
  );
  const choices = limits.map(
    (limit): Choice => ({
      label: describeValue('threads', limit),
      has: ({ threads, players }) => threads === Math.min(limit, players),
    }),
  );
  const each: Choice = { label: 'a thread each', has: ({ threads, players }) => threads === players };
  return cells.every((cell) => choices.some(({ has }) => has(cell))) ? choices : [...choices, each];
}

function choicesOf(cells: readonly MeasuredCell[], axis: Axis | 'lock'): Choice[] {
  if (axis === 'threads') return threadChoices(cells);
  if (axis === 'lock') {
    const locks = [...new Set(cells.map(({ lock }) => lock))];
    return locks.map((lock) => ({ label: `lock ${plainLine(lock)}`, has: (cell) => cell.lock === lock }));
  }
  return valuesOf(cells, axis).map((value) => ({
    label: describeValue(axis, value),
    has: (cell) => cell[axis] === value,
  }));
}

export function curvesOf(cells: readonly MeasuredCell[]): Curves {
  const axis = AXES.find((each) => valuesOf(cells, each).length > 1) ?? 'players';
  const shared: string[] = [];
  let curves = [{ labels: [] as string[], cells: cells.toSorted((a, b) => a[axis] - b[axis]) }];
  for (const other of ['lock', ...AXES.filter((each) => each !== axis)] as const) {
    const choices = choicesOf(cells, other);
    if (choices.length === 1) shared.push(...choices.map(({ label }) => label));
    else {
      const split = curves.flatMap(({ labels, cells: all }) =>
        choices.map(({ label, has }) => ({ labels: [...labels, label], cells: all.filter(has) })),
      );
      curves = split.filter((curve) => curve.cells.length > 0);
    }
  }
  return { axis, shared, curves: curves.map((curve) => ({ label: curve.labels.join(', '), cells: curve.cells })) };
}
