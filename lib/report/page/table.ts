import { figure } from '../../text/index.js';
import { breakable, button, type Child, element, scroller, words } from './dom.js';

/** One column of a table. The first names the rows, and stays in view while the others scroll. */
export interface Column<Row> {
  readonly title: string;
  /** What it is sorted by. Numbers go to the right. */
  readonly value: (row: Row) => string | number;
  /** How a number is written. Default: with its thousands marked. */
  readonly format?: (value: number) => string;
  /** What a cell shows in place of its value. */
  readonly render?: (row: Row) => Child;
  /** Draws each number as a bar too, the largest filling the cell. */
  readonly hasBar?: boolean;
}

export interface TableOptions {
  /** How many rows are shown at first. */
  readonly firstRows?: number;
  /** The title of the column by which the rows, as given, descend. */
  readonly sortedBy?: string;
}

/** Each press of "Show more" adds this many rows, so that a table of 100,000 never enters the page at once. */
const MORE_ROWS = 200;
const collator = new Intl.Collator('en', { numeric: true });

function compare(a: string | number, b: string | number): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
}

function cellMaker<Row>(
  { value, format, render, hasBar }: Column<Row>,
  rows: readonly Row[],
  namesRow: boolean,
): (row: Row) => HTMLElement {
  const largest = hasBar ? rows.reduce((most, row) => Math.max(most, Number(value(row))), 0) : 0;
  return (row) => {
    const content = value(row);
    const cell = namesRow ? element('th', { scope: 'row' }) : element('td');
    if (typeof content === 'string') {
      cell.append(words(content, ...(render ? [render(row)] : breakable(content))));
      return cell;
    }
    cell.className = 'figure';
    cell.append(render?.(row) ?? format?.(content) ?? figure(content));
    if (largest > 0) {
      cell.classList.add('share');
      cell.style.setProperty('--share', `${(100 * content) / largest}%`);
    }
    return cell;
  };
}

/** A table that sorts by any column. At first its rows are in the order given. */
export function table<Row>(
  label: string,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  { firstRows = 10, sortedBy }: TableOptions = {},
): HTMLElement {
  const makers = columns.map((column, at) => cellMaker(column, rows, at === 0));
  const body = element('tbody');
  let sorted = rows;
  let shown = firstRows;
  const more = button('', () => {
    shown += MORE_ROWS;
    fill();
  });
  more.className = 'more';

  function fill(): void {
    body.replaceChildren(...sorted.slice(0, shown).map((row) => element('tr', {}, ...makers.map((make) => make(row)))));
    more.hidden = shown >= rows.length;
    more.textContent = `Show more (${figure(rows.length - shown)} left)`;
  }

  const headings = columns.map(({ title, value }) => {
    const isFigure = rows[0] !== undefined && typeof value(rows[0]) === 'number';
    const heading = element('th', { scope: 'col', class: isFigure ? 'figure' : '' }, button(title, sort));
    if (title === sortedBy) heading.ariaSort = 'descending';
    function sort(): void {
      const descends = heading.ariaSort === null ? isFigure : heading.ariaSort === 'ascending';
      for (const other of headings) other.removeAttribute('aria-sort');
      heading.ariaSort = descends ? 'descending' : 'ascending';
      sorted = rows.toSorted((a, b) => compare(value(a), value(b)) * (descends ? -1 : 1));
      fill();
    }
    return heading;
  });
  fill();
  const head = element('thead', {}, element('tr', {}, ...headings));
  const figures = element('table', { class: 'figures', 'aria-label': label }, head, body);
  return element('div', {}, scroller(figures), more);
}
