// The sections that are tables.
import type { Spread, Usage } from '../../sync/index.js';
import { figure } from '../../text/index.js';
import type { Excerpt, GameData, ReportData, UsageRow } from '../html/data.js';
import { markedDuration } from '../text/findings.js';
import { note, section } from './dom.js';
import { durationOrDash, percent } from './format.js';
import { lockColumn, marking } from './narrowing.js';
import type { Selection } from './selection.js';
import { type Column, table } from './table.js';

type Row = UsageRow<Usage>;

const SPREAD: readonly [title: string, field: keyof Spread][] = [
  ['Median', 'medianMs'],
  ['p99', 'p99Ms'],
  ['Longest', 'longestMs'],
];

/** As in the text report, an estimate has a `~`, and one with no timed hold behind it is a `?`. */
function holdColumn(title: string, value: (row: Row) => number): Column<Row> {
  function render(row: Row): string {
    if (value(row) === 0) return row.isHoldEstimated ? '?' : '–';
    return markedDuration(value(row), row.isHoldEstimated);
  }
  return { title, value, render };
}

const USAGE: readonly Column<Row>[] = [
  { title: 'Total wait', value: ({ waitMs }) => waitMs, format: durationOrDash, hasBar: true },
  { title: 'Acquired', value: ({ acquisitions }) => acquisitions },
  { title: 'Contended', value: ({ contended, acquisitions }) => contended / (acquisitions || 1), format: percent },
  ...SPREAD.map(
    ([title, field]): Column<Row> => ({
      title: `${title} wait`,
      value: ({ wait }) => wait[field],
      format: durationOrDash,
    }),
  ),
  holdColumn('Total hold', ({ holdMs }) => holdMs),
  ...SPREAD.map(([title, field]) => holdColumn(`${title} hold`, ({ hold }) => hold[field])),
];

/** Few programs give up on a lock, so that column is there only if some did. */
function usageColumns({ rows }: Excerpt<Row>): readonly Column<Row>[] {
  const gaveUp: Column<Row> = { title: 'Gave up', value: (row) => row.gaveUp };
  return rows.some((row) => row.gaveUp > 0) ? USAGE.toSpliced(3, 0, gaveUp) : USAGE;
}

function explainMarks({ rows }: Excerpt<Row>): HTMLElement[] {
  const words =
    '~ marks an estimate: not every hold was timed in full, so the longest may be missed. With ?, none was timed.';
  return rows.some((row) => row.isHoldEstimated) ? [note(words)] : [];
}

function excerptTable<Entry>(
  label: string,
  columns: readonly Column<Entry>[],
  { rows, total }: Excerpt<Entry>,
  sortedBy = '',
): HTMLElement[] {
  if (total === 0) return [note('None.')];
  const cut =
    rows.length < total ? [note(`This page has the first ${figure(rows.length)} of ${figure(total)} rows.`)] : [];
  return [table(label, columns, rows, { sortedBy }), ...cut];
}

export function locksSection({ locks }: ReportData, selection: Selection): HTMLElement {
  const columns: Column<(typeof locks.rows)[number]>[] = [
    lockColumn(({ name }) => name, selection),
    ...usageColumns(locks),
    { title: 'Fairness', value: ({ fairness }) => fairness, format: (fairness) => fairness.toFixed(2) },
  ];
  return section(
    'locks',
    'Locks',
    note('Fairness is 1 if the threads that used a lock got it equally often, and 1/n if one of n got it every time.'),
    ...explainMarks(locks),
    marking(selection, ...excerptTable('Locks', columns, locks, 'Total wait')),
  );
}

export function threadsSection({ threads }: ReportData): HTMLElement {
  const columns: Column<(typeof threads.rows)[number]>[] = [
    { title: 'Thread', value: ({ name }) => name },
    { title: 'Wait caused', value: ({ causedWaitMs }) => causedWaitMs, format: durationOrDash, hasBar: true },
    ...usageColumns(threads),
  ];
  return section(
    'threads',
    'Threads',
    note(
      'Over all locks. A thread causes the waiting of all who queue behind it: a hold of 1 s with five waiters causes 5 s.',
    ),
    ...explainMarks(threads),
    ...excerptTable('Threads', columns, threads, 'Wait caused'),
  );
}

export function standingsSection({ standings }: GameData): HTMLElement {
  return section(
    'standings',
    'Standings',
    ...excerptTable(
      'Standings',
      [
        { title: 'Player', value: ({ name }) => name },
        { title: 'Rank', value: ({ rank }) => rank },
        { title: 'Money', value: ({ money }) => money },
        { title: 'Moves', value: ({ moves }) => moves },
        { title: 'Status', value: ({ status }) => status },
        { title: 'Backpack', value: ({ backpack }) => backpack },
      ],
      standings,
    ),
  );
}
