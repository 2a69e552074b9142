// The distribution of waits, of all locks or of one.
import uPlot from 'uplot';
import type { WaitBucket } from '../../sync/index.js';
import { counted, figure } from '../../text/index.js';
import { duration, NS_PER_MS } from '../duration.js';
import type { LockEntry } from '../html/data.js';
import { axis, chart, WHOLE_STEPS } from './chart.js';
import { element, note, section } from './dom.js';
import type { Run } from './run.js';
import type { Selection } from './selection.js';
import { table } from './table.js';
import { colour } from './theme.js';
import { lengthOf } from './timeline/spans.js';
import type { Track } from './timeline/tracks.js';

const FEWEST_BUCKETS = 8;

/** The profile has exact buckets only for all locks together. One lock's are counted from the timeline. */
function bucketsOfLock(buckets: readonly WaitBucket[], tracks: readonly Track[], lock: number): WaitBucket[] {
  const own = buckets.map(({ belowMs }) => ({ belowMs, count: 0 }));
  for (const span of tracks.flatMap(({ waits }) => waits.spans.filter((wait) => wait.lock === lock))) {
    const bucket = own.find(({ belowMs }) => lengthOf(span) < belowMs * NS_PER_MS) ?? own.at(-1);
    if (bucket) bucket.count++;
  }
  return own;
}

/** Adds empty buckets, so that one or two bars don't fill the chart. */
function padded(buckets: WaitBucket[]): WaitBucket[] {
  while (buckets.length < FEWEST_BUCKETS)
    buckets.push({ belowMs: 2 * (buckets.at(-1) as WaitBucket).belowMs, count: 0 });
  return buckets;
}

function histogram(buckets: readonly WaitBucket[]): ReturnType<typeof chart> {
  // Bucket n lies between n and n + 1 on the axis.
  const edge = (at: number): string => (at === 0 ? '' : duration(buckets[at - 1]?.belowMs ?? 0));
  return chart(
    'How many waits there were of each length',
    {
      height: 300,
      padding: [10, 28, 0, 0],
      cursor: { drag: { x: false }, y: false, points: { show: false } },
      scales: {
        x: { time: false, range: [0, buckets.length] },
        y: { range: (_plot, _least, most) => [0, Math.max(1, most * 1.05)] },
      },
      axes: [
        axis({
          size: 34,
          space: 64,
          incrs: [1, 2, 3, 4, 6, 8, 16],
          values: (_plot, edges) => edges.map(edge),
        }),
        axis({ size: 64, incrs: WHOLE_STEPS }),
      ],
      series: [
        { label: 'Length', value: (_plot, x) => (x === null ? '–' : `under ${edge(x + 0.5)}`) },
        {
          label: 'Waits',
          value: (_plot, waits) => (waits === null ? '–' : figure(waits)),
          fill: () => colour('wait'),
          width: 0,
          paths: uPlot.paths.bars?.({ size: [0.9] }),
          points: { show: false },
        },
      ],
    },
    [[], []],
  );
}

/** A lock's bars have only the waits in the timeline. Where that lacks some, no empty bar may pass for none. */
function describeCount(shown: number, lock: LockEntry | undefined): string {
  if (lock === undefined) return `${counted(shown, 'wait')}, for all locks.`;
  if (shown >= lock.waits) return `${counted(shown, 'wait')} for ${lock.name}.`;
  return `Only ${figure(shown)} of ${counted(lock.waits, 'wait')} for ${lock.name}: the timeline lacks the rest.`;
}

export function waitsSection({ waits: all, locks, tracks }: Run, selection: Selection): HTMLElement {
  const title = 'How long waits took';
  const isUsed = (bucket: WaitBucket): boolean => bucket.count > 0;
  if (!all.some(isUsed)) return section('waits', title, note('Nobody waited.'));
  const buckets = padded(all.slice(Math.max(0, all.findIndex(isUsed) - 1), all.findLastIndex(isUsed) + 1));
  const { box, plot } = histogram(buckets);
  const caption = element('p', { class: 'count' });
  const figures = element('div');

  function pick(lock: number | undefined): void {
    const shown = lock === undefined ? buckets : bucketsOfLock(buckets, tracks, lock);
    const total = shown.reduce((sum, bucket) => sum + bucket.count, 0);
    caption.textContent = describeCount(total, lock === undefined ? undefined : locks[lock]);
    caption.classList.toggle('gap', total < (locks[lock ?? -1]?.waits ?? 0));
    box.hidden = total === 0;
    plot.setData([shown.map((_, at) => at + 0.5), shown.map((bucket) => bucket.count)]);
    figures.replaceChildren(
      table(
        title,
        [
          { title: 'Shorter than', value: ({ belowMs }) => belowMs, format: duration },
          { title: 'Waits', value: (bucket) => bucket.count, hasBar: true },
        ],
        shown,
        { firstRows: shown.length },
      ),
    );
  }
  selection.follow(pick);
  return section(
    'waits',
    title,
    note(
      'A lock that was free cost no wait, and is not counted. Each bar covers waits twice as long as the one before.',
    ),
    caption,
    box,
    element('details', {}, element('summary', { class: 'note' }, 'As a table'), figures),
  );
}
