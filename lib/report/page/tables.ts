// The sections that are tables.
import type { Spread, Usage } from '../../sync/profile.js';
import { figure } from '../../text/counts.js';
import { duration } from '../duration.js';
import type { BlameMatrix, Excerpt, GameData, ReportData } from '../html-data.js';
import { element, note, section } from './dom.js';
import { percent } from './format.js';
import { type Column, table } from './table.js';

function spreadColumns(kind: 'wait' | 'hold'): Column<Usage>[] {
  const fields: [string, keyof Spread][] = [
    ['Median', 'medianMs'],
    ['p99', 'p99Ms'],
    ['Longest', 'longestMs'],
  ];
  return fields.map(([title, field]) => ({
    title: `${title} ${kind}`,
    value: (row) => row[kind][field],
    format: duration,
  }));
}

const USAGE: readonly Column<Usage>[] = [
  { title: 'Acquired', value: ({ acquisitions }) => acquisitions },
  { title: 'Contended', value: ({ contended, acquisitions }) => contended / (acquisitions || 1), format: percent },
  { title: 'Total wait', value: ({ waitMs }) => waitMs, format: duration, hasBar: true },
  ...spreadColumns('wait'),
  { title: 'Total hold', value: ({ holdMs }) => holdMs, format: duration },
  ...spreadColumns('hold'),
];

/** Few programs give up on a lock, so that column is there only if some did. */
function usageColumns({ rows }: Excerpt<Usage>): readonly Column<Usage>[] {
  const gaveUp: Column<Usage> = { title: 'Gave up', value: (row) => row.gaveUp };
  return rows.some((row) => row.gaveUp > 0) ? USAGE.toSpliced(2, 0, gaveUp) : USAGE;
}

function excerptTable<Row>(
  label: string,
  columns: readonly Column<Row>[],
  { rows, total }: Excerpt<Row>,
): HTMLElement[] {
  if (total === 0) return [note('None.')];
  const cut =
    rows.length < total ? [note(`This page has the first ${figure(rows.length)} of ${figure(total)} rows.`)] : [];
  return [table(label, columns, rows, 10), ...cut];
}

export function locksSection({ locks }: ReportData): HTMLElement {
  return section(
    'locks',
    'Locks',
    note('Fairness is 1 if the threads that used a lock got it equally often, and 1/n if one of n got it every time.'),
    ...excerptTable(
      'Locks',
      [
        { title: 'Lock', value: ({ name }) => name },
        ...usageColumns(locks),
        { title: 'Fairness', value: ({ fairness }) => fairness, format: (fairness) => fairness.toFixed(2) },
      ],
      locks,
    ),
  );
}

export function threadsSection({ threads }: ReportData): HTMLElement {
  return section(
    'threads',
    'Threads',
    note('A thread causes the waiting of all who queue behind it: a hold of 1 s with five waiters causes 5 s.'),
    ...excerptTable(
      'Threads',
      [
        { title: 'Thread', value: ({ name }) => name },
        ...usageColumns(threads),
        { title: 'Wait caused', value: ({ causedWaitMs }) => causedWaitMs, format: duration, hasBar: true },
      ],
      threads,
    ),
  );
}

function matrixTable({ threads: { rows: names, total }, waitMs }: BlameMatrix): HTMLElement {
  const most = Math.max(...waitMs.flat());
  const heading = (scope: string, name: string): HTMLElement => element('th', { scope, title: name }, name);
  const cell = (timeMs: number): HTMLElement => {
    const made = element('td', {}, timeMs === 0 ? '–' : duration(timeMs));
    made.style.setProperty('--heat', String(timeMs / (most || 1)));
    return made;
  };
  const some = names.length < total ? ` These are the ${names.length} threads most involved, of ${figure(total)}.` : '';
  const grid = element(
    'table',
    { class: 'matrix', 'aria-label': 'Waiting, by holder and waiter' },
    element('tr', {}, element('td'), ...names.map((name) => heading('col', name))),
    ...names.map((name, row) => element('tr', {}, heading('row', name), ...(waitMs[row] ?? []).map(cell))),
  );
  return element(
    'div',
    {},
    note(`Each row's thread held the locks that each column's waited for.${some}`),
    element('div', { class: 'scroller' }, grid),
  );
}

export function blameSection({ blame, matrix }: ReportData): HTMLElement {
  const title = 'Who made whom wait';
  if (blame.total === 0) return section('blame', title, note('No wait has a known holder.'));
  const list = excerptTable(
    title,
    [
      { title: 'Holder', value: ({ holder }) => holder },
      { title: 'Waiter', value: ({ waiter }) => waiter },
      { title: 'Lock', value: ({ lock }) => lock },
      { title: 'Waits', value: ({ waits }) => waits },
      { title: 'Total wait', value: ({ waitMs }) => waitMs, format: duration, hasBar: true },
    ],
    blame,
  );
  return section('blame', title, element('div', { class: 'pair' }, matrixTable(matrix), element('div', {}, ...list)));
}

export function standingsSection({ standings }: GameData): HTMLElement {
  return section(
    'standings',
    'Standings',
    ...excerptTable(
      'Standings',
      [
        { title: 'Rank', value: ({ rank }) => rank },
        { title: 'Player', value: ({ name }) => name },
        { title: 'Money', value: ({ money }) => money },
        { title: 'Moves', value: ({ moves }) => moves },
        { title: 'Status', value: ({ status }) => status },
        { title: 'Backpack', value: ({ backpack }) => backpack },
      ],
      standings,
    ),
  );
}
