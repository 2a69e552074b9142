// Who made whom wait: as a grid of holders and waiters, and as a list.
import { figure } from '../../text/index.js';
import { duration } from '../duration.js';
import type { BlameRow } from '../html/data.js';
import { element, note, scroller, section, words } from './dom.js';
import { durationOrDash } from './format.js';
import { lockColumn, narrowed } from './narrowing.js';
import { causedWaitMs, type Run, waitMsBy } from './run.js';
import { ofLock, type Selection } from './selection.js';
import { type Column, table } from './table.js';

const TITLE = 'Who made whom wait';
const MOST_IN_GRID = 8;

function worstFirst(waitsMs: Map<number, number>): [thread: number, waitMs: number][] {
  return [...waitsMs].sort(([, a], [, b]) => b - a);
}

function grid(blame: readonly BlameRow[], nameOf: (thread: number) => string): HTMLElement {
  const [allHolders, allWaiters] = [
    worstFirst(causedWaitMs(blame)),
    worstFirst(waitMsBy(blame, ({ waiter }) => waiter)),
  ];
  const holders = allHolders.slice(0, MOST_IN_GRID);
  const waiters = allWaiters.slice(0, MOST_IN_GRID).map(([waiter]) => waiter);
  const pairs = waitMsBy(blame, ({ holder, waiter }) => `${holder} ${waiter}`);
  const waitsMs = holders.map(([holder]) => waiters.map((waiter) => pairs.get(`${holder} ${waiter}`) ?? 0));
  const mostMs = Math.max(...waitsMs.flat());
  const heading = (scope: string, name: string): HTMLElement => element('th', { scope }, words(name, name));
  const cell = (waitMs: number): HTMLElement => {
    const made = element('td', {}, durationOrDash(waitMs));
    made.style.setProperty('--heat', String(waitMs / (mostMs || 1)));
    return made;
  };
  const rows = holders.map(([holder, waitMs], row) =>
    element(
      'tr',
      {},
      heading('row', nameOf(holder)),
      element('td', { class: 'sum' }, durationOrDash(waitMs)),
      ...(waitsMs[row] ?? []).map(cell),
    ),
  );
  const titles = ['Holder', 'Wait caused', ...waiters.map(nameOf)];
  const head = element('tr', {}, ...titles.map((title) => heading('col', title)));
  const some =
    Math.max(allHolders.length, allWaiters.length) > MOST_IN_GRID
      ? ` These are the worst ${holders.length} of ${figure(allHolders.length)} holders, and ${waiters.length} of ${figure(allWaiters.length)} waiters.`
      : '';
  const own = blame.some(({ holder, waiter }) => holder === waiter)
    ? ' Async tasks that waited for their own thread do not count as wait caused.'
    : '';
  return element(
    'div',
    {},
    note(`Each row's thread held what each column's waited for.${own}${some}`),
    scroller(element('table', { class: 'matrix', 'aria-label': 'Waiting, by holder and waiter' }, head, ...rows)),
  );
}

export function blameSection({ blame, locks, tracks }: Run, selection: Selection): HTMLElement {
  const nameOf = (thread: number): string => tracks[thread]?.name as string;
  const columns: Column<BlameRow>[] = [
    { title: 'Holder', value: ({ holder }) => nameOf(holder) },
    { title: 'Waiter', value: ({ waiter }) => nameOf(waiter) },
    { title: 'Total wait', value: ({ waitMs }) => waitMs, format: duration, hasBar: true },
    { title: 'Waits', value: ({ waits }) => waits },
    lockColumn(({ lock }) => locks[lock]?.name as string, selection),
  ];
  const body = narrowed(selection, (lock) => {
    const rows = ofLock(blame, lock);
    if (rows.length === 0) return [note(`No wait${lock === undefined ? '' : ' for this lock'} has a known holder.`)];
    return [
      element('div', { class: 'pair' }, grid(rows, nameOf), table(TITLE, columns, rows, { sortedBy: 'Total wait' })),
    ];
  });
  return section('blame', TITLE, body);
}
