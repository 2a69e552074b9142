// Packs a profile's events and blame for the page.
import type { PlaceSnapshot } from '../../game/index.js';
import type { Profile, SiteWaiting } from '../../sync/index.js';
import { NS_PER_MS } from '../duration.js';
import { siteLabel } from '../text/findings.js';
import { gapsOf, namesOf, type Span, shortName, spansOf } from '../trace/events.js';
import { type Columns, toColumns } from './columns.js';
import type { LockEntry, RunData, SiteRow } from './data.js';
import { type LockNumbering, Numbering } from './numbering.js';
import { packTracks } from './tracks.js';

function lockEntries(profile: Profile, places: readonly PlaceSnapshot[], { keys }: LockNumbering): LockEntry[] {
  const placeNames = new Map<string | undefined, string>(places.map(({ id, name }) => [id, name]));
  const locks = profile.locks.map((lock) => ({ ...lock, name: placeNames.get(lock.place) ?? lock.name }));
  const names = namesOf({ ...profile, locks });
  const byId = new Map<number | string, (typeof locks)[number]>(locks.map((lock) => [lock.id, lock]));
  return keys.map((key) => {
    const { contended = 0, gaveUp = 0, waitMs = 0, eventLoopMs = 0, handOverMs = 0, wait } = byId.get(key) ?? {};
    const name = typeof key === 'string' ? shortName(placeNames.get(key) as string) : names.lock(key);
    return { name, waits: contended + gaveUp, waitMs, longestWaitMs: wait?.longestMs ?? 0, eventLoopMs, handOverMs };
  });
}

function packSites(entries: readonly SiteWaiting[] | undefined, locks: LockNumbering): Columns<SiteRow> {
  const rows = (entries ?? []).map((entry) => ({
    ...entry,
    lock: locks.positionOf(entry.lock),
    site: entry.site ?? -1,
  }));
  return toColumns(rows, ['lock', 'site', 'waitMs', 'isEstimate']);
}

/** Every thread that the profile refers to, in the order of their ids. A holder need not have a record of its own. */
function numberThreads({ threads, blame }: Profile, spans: readonly Span[]): Numbering<number> {
  const ids = new Set(threads.map(({ threadId }) => threadId));
  for (const { holder, waiter } of blame) ids.add(holder).add(waiter);
  for (const { threadId, holder, event } of spans) {
    ids.add(threadId).add(holder ?? threadId);
    for (const share of event.holders ?? []) ids.add(share.threadId);
  }
  const numbering = new Numbering<number>();
  for (const id of [...ids].sort((a, b) => a - b)) numbering.positionOf(id);
  return numbering;
}

export function packRun(profile: Profile, places: readonly PlaceSnapshot[], locks: LockNumbering): RunData {
  const spans = spansOf(profile);
  const threads = numberThreads(profile, spans);
  for (const { id, waitMs } of profile.locks) if (waitMs > 0) locks.positionOf(id);
  const tracks = packTracks(profile, spans, locks, threads);
  const blame = profile.blame.map((entry) => ({
    ...entry,
    lock: locks.positionOf(entry.lock),
    holder: threads.positionOf(entry.holder),
    waiter: threads.positionOf(entry.waiter),
  }));
  const [holderSites, waiterSites] = [packSites(profile.holderSites, locks), packSites(profile.waiterSites, locks)];
  return {
    elapsedNs: spans.reduce((last, { endNs }) => Math.max(last, endNs), Math.round(profile.elapsedMs * NS_PER_MS)),
    locks: toColumns(lockEntries(profile, places, locks), [
      'name',
      'waits',
      'waitMs',
      'longestWaitMs',
      'eventLoopMs',
      'handOverMs',
    ]),
    tracks,
    blame: toColumns(blame, ['holder', 'waiter', 'lock', 'waits', 'waitMs']),
    sites: (profile.sites ?? []).map(({ functionName = '' }, at) => ({
      label: siteLabel(profile, at),
      functionName: shortName(functionName),
    })),
    holderSites,
    waiterSites,
    waits: profile.waits,
    gaps: gapsOf(profile),
  };
}
