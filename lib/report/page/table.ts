import { figure } from '../../text/counts.js';
import { button, element } from './dom.js';

/** One column of a table. */
export interface Column<Row> {
  readonly title: string;
  /** What it is sorted by. Numbers go to the right. */
  readonly value: (row: Row) => string | number;
  /** How a number is written. Default: with its thousands marked. */
  readonly format?: (value: number) => string;
  /** Draws each number as a bar too, the largest filling the cell. */
  readonly hasBar?: boolean;
}

/** Each press of "Show more" adds this many rows, so that a table of 100,000 never enters the page at once. */
const MORE_ROWS = 200;
const collator = new Intl.Collator('en', { numeric: true });

function compare(a: string | number, b: string | number): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
}

function cellMaker<Row>({ value, format, hasBar }: Column<Row>, rows: readonly Row[]): (row: Row) => HTMLElement {
  const largest = hasBar ? rows.reduce((most, row) => Math.max(most, Number(value(row))), 0) : 0;
  return (row) => {
    const content = value(row);
    if (typeof content === 'string') return element('td', { title: content }, content);
    const cell = element('td', { class: 'figure' }, format?.(content) ?? figure(content));
    if (largest > 0) {
      cell.classList.add('share');
      cell.style.setProperty('--share', `${(100 * content) / largest}%`);
    }
    return cell;
  };
}

/** A table that sorts by any column. At first it shows `firstRows` rows, in the order given. */
export function table<Row>(
  label: string,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  firstRows = 12,
): HTMLElement {
  const makers = columns.map((column) => cellMaker(column, rows));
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
  return element('div', {}, element('div', { class: 'scroller' }, figures), more);
}
