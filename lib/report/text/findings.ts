// What a profile says, for the tables, the closing sentence and the page alike. It also reads older profiles.
import type { CallSite, Profile, SiteWaiting, UnrecordedTime, Usage } from '../../sync/index.js';
import { counted, plainLine, shortPath } from '../../text/index.js';
import { duration } from '../duration.js';

const LONGEST_PATH = 200;

/** What each part of some waiting is called, when no holder is to blame for it. */
export const CAUSE_NAMES = {
  eventLoopMs: "the waiter's own event loop",
  handOverMs: 'hand-overs between holds',
  unknownMs: 'no known holder',
} as const;

/** Some waiting by its cause. The parts add up to the whole. */
export interface Causes {
  readonly heldMs: number;
  readonly eventLoopMs: number;
  readonly handOverMs: number;
  readonly unknownMs: number;
}

/** Divides the waiting of a lock, a thread or one wait, given how much of it is blamed on holders. */
export function causesOf(usage: Pick<Usage, 'waitMs' | 'eventLoopMs' | 'handOverMs'>, heldMs: number): Causes {
  const { waitMs, eventLoopMs = 0, handOverMs = 0 } = usage;
  const restMs = waitMs - heldMs - eventLoopMs - handOverMs;
  // Less than that is the rounding of sums.
  return { heldMs, eventLoopMs, handOverMs, unknownMs: restMs > waitMs * 1e-6 ? restMs : 0 };
}

export function totalOf(
  rows: readonly Usage[],
  field: 'waitMs' | 'acquisitions' | 'contended' | 'gaveUp' | 'eventLoopMs' | 'handOverMs',
): number {
  return rows.reduce((sum, row) => sum + (row[field] ?? 0), 0);
}

export function percent(share: number): string {
  if (share < 0.001) return 'under 0.1%';
  return `${(100 * Math.min(1, share)).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/** `file:line` as plain text, from the working directory if the file is under it. */
export function describeSite({ file, line }: CallSite): string {
  const path = shortPath(file);
  return `${plainLine(path.length > LONGEST_PATH ? `…${path.slice(-LONGEST_PATH)}` : path)}:${line}`;
}

/** A position in `profile.sites` as a table or a tip shows it. */
export function siteLabel({ sites }: Profile, position: number | undefined): string {
  const site = position === undefined ? undefined : sites?.[position];
  if (site === undefined) return '(line not recorded)';
  return site.isRelease ? `${describeSite(site)} (unlock)` : describeSite(site);
}

/** A duration, with a `~` before it if it is an estimate. */
export function markedDuration(ms: number, isEstimate: boolean): string {
  return `${isEstimate ? '~' : ''}${duration(ms)}`;
}

export function isHoldEstimated(profile: Profile, usage: Usage): boolean {
  return usage.isHoldEstimated ?? profile.holdsAreSampled;
}

/** One of a lock's or a thread's hold times as a cell of a table: `-` for none, `?` if none was timed. */
export function holdCell(profile: Profile, usage: Usage, ms: number): string {
  const isEstimate = isHoldEstimated(profile, usage);
  if (ms === 0) return isEstimate ? '?' : '-';
  return markedDuration(ms, isEstimate);
}

/** Adds up `holderSites` or `waiterSites` over locks. Each sum keeps the `lock` with the most waiting. */
export function sumBySite(entries: readonly SiteWaiting[] = []): (SiteWaiting & { readonly lockCount: number })[] {
  const sums = new Map<number | undefined, SiteWaiting & { lockCount: number }>();
  for (const entry of entries) {
    const sum = sums.get(entry.site) ?? { ...entry, waitMs: 0, lockCount: 0 };
    const isEstimate = sum.isEstimate || entry.isEstimate;
    sums.set(entry.site, { ...sum, waitMs: sum.waitMs + entry.waitMs, isEstimate, lockCount: sum.lockCount + 1 });
  }
  return [...sums.values()].sort((a, b) => b.waitMs - a.waitMs);
}

/** A sentence on the waits that no figure counts. */
export function describeDroppedWaits({ droppedWaits = 0 }: Profile): string {
  return `The figures leave out ${counted(droppedWaits, 'more wait')} that had not ended, so the real waiting was longer.`;
}

/** The times for which the timeline has no record. An older profile tells only that some lie after threads' last events. */
export function unrecordedOf({ unrecorded, droppedEvents, events, threads, elapsedMs }: Profile): UnrecordedTime[] {
  if (unrecorded !== undefined || droppedEvents === 0) return [...(unrecorded ?? [])];
  const lastMs = new Map<number, number>();
  for (const { threadId, endMs } of events) lastMs.set(threadId, Math.max(endMs, lastMs.get(threadId) ?? 0));
  return threads.map(({ threadId }) => ({ threadId, startMs: lastMs.get(threadId) ?? 0, endMs: elapsedMs }));
}

/** A sentence that says which clock the times are on, unless it is the real one. */
export function clockNotes({ clock }: Profile): string[] {
  return clock === 'virtual' ? ['Times are on the virtual clock: each thread has a core, and code takes no time.'] : [];
}
