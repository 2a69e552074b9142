// Which tracks the timeline shows, and in what order.
import { NS_PER_MS } from '../../duration.js';
import { causedWaitMs, type Run } from '../run.js';
import { ofLock } from '../selection.js';
import { lengthOf } from './spans.js';
import { onlyLock, type Track } from './tracks.js';

const collator = new Intl.Collator('en', { numeric: true });

/** By their names in the page. The first is the order of the table of threads. */
export const ORDERS = {
  'Most wait caused': (a, b) => b.causedWaitMs - a.causedWaitMs || b.waitMs - a.waitMs,
  'Most waited': (a, b) => b.waitMs - a.waitMs || b.causedWaitMs - a.causedWaitMs,
  Name: (a, b) => collator.compare(a.name, b.name),
} satisfies Record<string, (a: Track, b: Track) => number>;

export type Order = keyof typeof ORDERS;

/** Every thread, with the events of one lock and the waiting for it. Those that used the lock come first. */
function tracksOfLock({ tracks, blame }: Run, lock: number): Track[] {
  const caused = causedWaitMs(ofLock(blame, lock));
  const isIdle = ({ waits, holds }: Track): number => Number(waits.spans.length + holds.spans.length === 0);
  return tracks
    .map((whole) => {
      const track = onlyLock(whole, lock);
      const waitMs = track.waits.spans.reduce((sum, span) => sum + lengthOf(span), 0) / NS_PER_MS;
      return { ...track, waitMs, causedWaitMs: caused.get(track.thread) ?? 0 };
    })
    .sort((a, b) => isIdle(a) - isIdle(b));
}

export function rowsOf(run: Run, lock: number | undefined, order: Order): Track[] {
  return (lock === undefined ? run.tracks : tracksOfLock(run, lock)).toSorted(ORDERS[order]);
}
