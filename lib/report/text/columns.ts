import { plainLine, textWidth } from '../../text/index.js';

/** One column of a table. */
export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => string | number;
  /** Figures go to the right. */
  readonly isFigure?: boolean;
  /** Text that is never cut, as figures are not. */
  readonly isWhole?: boolean;
}

const GAP = '  ';
/** A text column is never squeezed below this. */
const NARROWEST = 6;
/** Spare columns are left out before a text column is squeezed below this. */
const LEGIBLE = 16;

/** Shortens text to a width on the screen, and marks the cut. */
export function clip(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (textWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}

function totalWidth(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
}

/** Narrows the widest text column, again and again, until the table fits. Figures are never cut. */
function squeeze(widths: number[], isWhole: readonly boolean[], maxWidth: number): void {
  for (let index = 0; index < widths.length; index++) {
    if (!isWhole[index]) widths[index] = Math.min(widths[index] as number, maxWidth);
  }
  while (totalWidth(widths) > maxWidth) {
    const widest = Math.max(...widths.filter((_, index) => !isWhole[index]));
    if (widest <= NARROWEST) return;
    widths[widths.findLastIndex((width, index) => width === widest && !isWhole[index])] = widest - 1;
  }
}

/**
 * Lays rows out in columns, the first line being the titles. Cells are made safe for a terminal. It takes time in
 * proportion to the rows, which cli-table3 doesn't: a result list can have 10,000. `spare` has the titles of the
 * columns that a narrow terminal goes without, in the order in which they go; of two with one title, the later does.
 */
export function renderColumns<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  maxWidth = Number.POSITIVE_INFINITY,
  spare: readonly string[] = [],
): string[] {
  const cells = [
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map(({ cell }) => plainLine(String(cell(row))))),
  ];
  const isFigure = columns.map((column) => column.isFigure ?? false);
  const isWhole = columns.map((column, index) => isFigure[index] || (column.isWhole ?? false));
  const widths = columns.map((_, index) =>
    cells.reduce((most, line) => Math.max(most, textWidth(line[index] ?? '')), 0),
  );
  const legible = widths.map((width, index) => (isWhole[index] ? width : Math.min(width, LEGIBLE)));
  if (spare.length > 0 && totalWidth(legible) > maxWidth) {
    const dropped = columns.findLast(({ title }) => title === spare[0]);
    const kept = columns.filter((column) => column !== dropped);
    return renderColumns(kept, rows, maxWidth, spare.slice(1));
  }
  squeeze(widths, isWhole, maxWidth);
  const fit = (cell: string, index: number): string => {
    const text = clip(cell, widths[index] as number);
    const padding = ' '.repeat(Math.max(0, (widths[index] as number) - textWidth(text)));
    return isFigure[index] ? padding + text : text + padding;
  };
  return cells.map((line) => line.map(fit).join(GAP).trimEnd());
}
