// Why threads waited: how much of the waiting a holder is to blame for, and the lines of code on both sides.
import { figure } from '../../text/index.js';
import { duration } from '../duration.js';
import type { SiteRow } from '../html/data.js';
import { CAUSE_NAMES, causesOf, markedDuration, sumBySite } from '../text/findings.js';
import { breakable, type Child, element, note, section } from './dom.js';
import { percent } from './format.js';
import { lockColumn, narrowed } from './narrowing.js';
import { type Run, selectedLocks, sumOf } from './run.js';
import { ofLock, type Selection } from './selection.js';
import { type Column, table } from './table.js';

const FIRST_LINES = 5;
const NAMES = { heldMs: 'somebody held the lock', ...CAUSE_NAMES };

type SiteSum = ReturnType<typeof sumBySite>[number];

/** One bar, divided by cause, and its key. */
function causesBar(run: Run, lock: number | undefined, waitMs: number): HTMLElement[] {
  const locks = selectedLocks(run, lock);
  const usage = { waitMs, eventLoopMs: sumOf(locks, 'eventLoopMs'), handOverMs: sumOf(locks, 'handOverMs') };
  const causes = causesOf(usage, sumOf(ofLock(run.blame, lock), 'waitMs'));
  const present = (Object.keys(NAMES) as (keyof typeof NAMES)[]).filter((cause) => causes[cause] > 0);
  const parts = present.map((cause) => {
    const part = element('span', { 'data-cause': cause });
    part.style.width = `${(100 * causes[cause]) / waitMs}%`;
    return part;
  });
  const keys = present.map((cause) =>
    element(
      'li',
      { class: 'key', 'data-cause': cause },
      element('strong', {}, duration(causes[cause])),
      ` (${percent(causes[cause] / waitMs)}) ${NAMES[cause]}`,
    ),
  );
  return [element('div', { class: 'causes-bar' }, ...parts), element('ul', { class: 'causes' }, ...keys)];
}

function siteColumns({ sites, locks }: Run, waitMs: number, selection: Selection): Column<SiteSum>[] {
  const labelOf = ({ site = -1 }: SiteSum): string => sites[site]?.label ?? '(line not recorded)';
  const lock = lockColumn<SiteSum>((row) => locks[row.lock]?.name as string, selection);
  const renderLine = (row: SiteSum): Child => {
    const name = sites[row.site ?? -1]?.functionName;
    return element(
      'span',
      {},
      ...breakable(labelOf(row)),
      name ? element('span', { class: 'note' }, ` in ${name}`) : '',
    );
  };
  const renderLocks = (row: SiteSum): Child =>
    element('span', {}, lock.render(row), row.lockCount > 1 ? ` and ${figure(row.lockCount - 1)} more` : '');
  return [
    { title: 'Line', value: labelOf, render: renderLine },
    {
      title: 'Waiting',
      value: (row) => row.waitMs,
      render: (row) => markedDuration(row.waitMs, row.isEstimate),
      hasBar: true,
    },
    {
      title: 'Share',
      value: (row) => row.waitMs / waitMs,
      render: (row) => `${row.isEstimate ? '~' : ''}${percent(row.waitMs / waitMs)}`,
    },
    { ...lock, render: renderLocks },
  ];
}

function siteTable(title: string, entries: readonly SiteRow[], columns: readonly Column<SiteSum>[]): HTMLElement {
  const options = { firstRows: FIRST_LINES, sortedBy: 'Waiting' };
  const body = entries.length === 0 ? note('None.') : table(title, columns, sumBySite(entries), options);
  return element('div', {}, element('h3', {}, title), body);
}

export function causesSection(run: Run, selection: Selection): HTMLElement {
  const body = narrowed(selection, (lock) => {
    const waitMs = sumOf(selectedLocks(run, lock), 'waitMs');
    if (waitMs === 0) return [note('Nobody waited for this lock.')];
    const bar = causesBar(run, lock, waitMs);
    if (run.sites.length === 0) return bar;
    const [held, waited] = [ofLock(run.holderSites, lock), ofLock(run.waiterSites, lock)];
    const columns = siteColumns(run, waitMs, selection);
    const tables = [
      siteTable('Lines that held the lock', held, columns),
      siteTable('Lines that waited', waited, columns),
    ];
    const hasEstimates = [...held, ...waited].some(({ isEstimate }) => isEstimate);
    return [
      ...bar,
      element('div', { class: 'pair' }, ...tables),
      hasEstimates ? note('~ marks an estimate, scaled up from a sample of stacks.') : '',
    ];
  });
  return section('causes', 'Why threads waited', body);
}
