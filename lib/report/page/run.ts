import { toRows } from '../html/columns.js';
import type { BlameRow, LockEntry, RunData, SiteRow } from '../html/data.js';
import { readTrack, type Track } from './timeline/tracks.js';

/** A run's data, unpacked. */
export interface Run extends Omit<RunData, 'locks' | 'tracks' | 'blame' | 'holderSites' | 'waiterSites'> {
  readonly locks: readonly LockEntry[];
  readonly tracks: readonly Track[];
  readonly blame: readonly BlameRow[];
  readonly holderSites: readonly SiteRow[];
  readonly waiterSites: readonly SiteRow[];
}

export function readRun(data: RunData): Run {
  return {
    ...data,
    locks: toRows(data.locks),
    tracks: data.tracks.map(readTrack),
    blame: toRows(data.blame),
    holderSites: toRows(data.holderSites),
    waiterSites: toRows(data.waiterSites),
  };
}

/** The selected lock, or all of them. */
export function selectedLocks({ locks }: Run, lock: number | undefined): readonly LockEntry[] {
  return lock === undefined ? locks : locks.slice(lock, lock + 1);
}

export function sumOf<Field extends string>(rows: readonly Record<Field, number>[], field: Field): number {
  return rows.reduce((sum, row) => sum + row[field], 0);
}

/** The sums of `waitMs`, for each key. */
export function waitMsBy<Row extends { readonly waitMs: number }, Key>(
  rows: readonly Row[],
  keyOf: (row: Row) => Key,
): Map<Key, number> {
  const sums = new Map<Key, number>();
  for (const row of rows) sums.set(keyOf(row), (sums.get(keyOf(row)) ?? 0) + row.waitMs);
  return sums;
}

/** How long each holder made other threads wait, as a thread's own `causedWaitMs` counts it. */
export function causedWaitMs(blame: readonly BlameRow[]): Map<number, number> {
  const ofOthers = blame.map(({ holder, waiter, waitMs }) => ({ holder, waitMs: holder === waiter ? 0 : waitMs }));
  return waitMsBy(ofOthers, ({ holder }) => holder);
}
