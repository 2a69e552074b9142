// A profile as text for a terminal.
import { checkInteger, checkKeys } from '../errors.js';
import type { LockProfile, Profile, ThreadProfile, Usage } from '../sync/profile.js';
import { counted, figure } from '../text/counts.js';
import { plainLine } from '../text/plain-text.js';
import { wrap } from '../text/wrap.js';
import { type Column, renderColumns } from './columns.js';
import { duration } from './duration.js';
import { type ReportSource, readSource } from './trace-source.js';

const LOCKS_SHOWN = 10;
const THREADS_SHOWN = 16;
/** Waiting for less than this share of the threads' time is not worth acting on. */
const NEGLIGIBLE = 0.01;
/** A lock with less than this share of the waiting is not the bottleneck, even if it has the most. */
const DOMINANT = 0.25;
/** A terminal must be this wide for the medians and 99th percentiles. */
const WIDE = 132;
const SPARE_COLUMNS = ['Fairness', 'longest', 'Contended', 'Held', 'Taken'];

/** Options for `renderProfile`. */
export interface ProfileTableOptions {
  /**
   * The columns to fit the tables into, such as `process.stdout.columns`. Names are cut, sentences are wrapped, and
   * below 132 medians, 99th percentiles and longest holds are left out, as are more columns where names would have no
   * room. The default, and 0, set no limit.
   */
  readonly width?: number | undefined;
}

function time(ms: number): string {
  return ms === 0 ? '-' : duration(ms);
}

function percent(share: number): string {
  if (share < 0.001) return 'under 0.1%';
  return `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

function figures<Row>(title: string, cell: (row: Row) => string): Column<Row> {
  return { title, cell, isFigure: true };
}

function usageColumns(isWide: boolean): Column<Usage>[] {
  const quantiles = (kind: 'wait' | 'hold'): Column<Usage>[] => [
    figures('median', (usage) => time(usage[kind].medianMs)),
    figures('p99', (usage) => time(usage[kind].p99Ms)),
  ];
  const longest = (kind: 'wait' | 'hold'): Column<Usage> => figures('longest', (usage) => time(usage[kind].longestMs));
  return [
    figures('Taken', ({ acquisitions }) => figure(acquisitions)),
    figures('Contended', ({ contended }) => figure(contended)),
    figures('Waited', ({ waitMs }) => time(waitMs)),
    ...(isWide ? quantiles('wait') : []),
    longest('wait'),
    figures('Held', ({ holdMs }) => time(holdMs)),
    ...(isWide ? [...quantiles('hold'), longest('hold')] : []),
  ];
}

function total(rows: readonly Usage[], field: 'waitMs' | 'acquisitions' | 'gaveUp'): number {
  return rows.reduce((sum, row) => sum + row[field], 0);
}

/** Who is to blame for a lock's waits, as the end of a sentence. */
function describeHolders({ blame, threads }: Profile, lock: LockProfile): string {
  const caused = new Map<number, number>();
  for (const { lock: id, holder, waitMs } of blame) {
    if (id === lock.id) caused.set(holder, (caused.get(holder) ?? 0) + waitMs);
  }
  const [worst] = [...caused].sort(([, a], [, b]) => b - a);
  if (worst === undefined) return '';
  const [holder, ms] = worst;
  const name = threads.find(({ threadId }) => threadId === holder)?.name ?? `thread ${holder}`;
  return `, and ${name} held it for ${percent(Math.min(1, ms / lock.waitMs))} of that`;
}

function bottleneckOf(profile: Profile): string {
  const { locks, threads, elapsedMs } = profile;
  const [worst] = locks;
  if (worst === undefined) return 'No lock was taken, so nobody waited for one.';
  const waitMs = total(locks, 'waitMs');
  if (waitMs === 0) return `No contention: nobody waited in ${counted(total(locks, 'acquisitions'), 'acquisition')}.`;
  // A thread's async tasks can wait at the same time, and so for longer than it ran.
  const share = Math.min(1, waitMs / (elapsedMs * threads.length));
  const spent = `threads spent ${percent(share)} of their time waiting`;
  if (share < NEGLIGIBLE) return `No contention to speak of: ${spent}, the longest for "${worst.name}".`;
  const ofAll = `${percent(worst.waitMs / waitMs)} of all waiting`;
  if (worst.waitMs < waitMs * DOMINANT) {
    return `No one lock is the bottleneck: ${spent}, and the worst, "${worst.name}", had ${ofAll}.`;
  }
  return `The bottleneck is "${worst.name}": threads waited ${time(worst.waitMs)} for it (${ofAll})${describeHolders(profile, worst)}.`;
}

/** One plain sentence that names the lock most waited for and who held it, or says that there is no bottleneck. */
export function describeBottleneck(source: ReportSource): string {
  return plainLine(bottleneckOf(readSource(source).profile));
}

/** What the figures leave out or only estimate. */
function notes({ locks, holdsAreSampled, untrackedAcquisitions, droppedDetails, droppedThreads }: Profile): string[] {
  const gaveUp = total(locks, 'gaveUp');
  const all: [unknown, string][] = [
    [gaveUp, `Waiting includes ${counted(gaveUp, 'wait')} that ended without the lock.`],
    [holdsAreSampled, 'Hold times are estimated from a sample. Counts and waits are not.'],
    [
      untrackedAcquisitions,
      `There were too many locks to tell apart: ${figure(untrackedAcquisitions)} acquisitions are under "(other locks)".`,
    ],
    [droppedDetails, `Medians, percentiles and blame had no room for ${counted(droppedDetails, 'duration')}.`],
    [droppedThreads, `There was no room for ${counted(droppedThreads, 'thread')}, which nothing here counts.`],
  ];
  return all.filter(([applies]) => applies).map(([, note]) => note);
}

function table<Row>(
  noun: string,
  columns: Column<Row>[],
  rows: readonly Row[],
  shown: number,
  maxWidth?: number,
): string[] {
  const rest = rows.length > shown ? [`and ${counted(rows.length - shown, `more ${noun}`)}`] : [];
  return [...renderColumns(columns, rows.slice(0, shown), maxWidth, SPARE_COLUMNS), ...rest, ''];
}

/** The lines of `renderProfile`, squeezed to a terminal's width if there is one. */
export function profileTable(profile: Profile, maxWidth?: number): string[] {
  const wrapped = (sentence: string): string[] => wrap(sentence, maxWidth).split('\n');
  const verdict = wrapped(plainLine(bottleneckOf(profile)));
  if (profile.locks.length === 0) return verdict;
  const usage = usageColumns((maxWidth ?? WIDE) >= WIDE);
  const lockColumns: Column<LockProfile>[] = [
    { title: 'Lock', cell: ({ name }) => name },
    ...usage,
    figures('Fairness', ({ fairness }) => fairness.toFixed(2)),
  ];
  const threadColumns: Column<ThreadProfile>[] = [
    { title: 'Thread', cell: ({ name }) => name },
    ...usage,
    figures('Made wait', ({ causedWaitMs }) => time(causedWaitMs)),
  ];
  const threads = profile.threads.toSorted((a, b) => b.causedWaitMs - a.causedWaitMs);
  return [
    ...table('lock', lockColumns, profile.locks, LOCKS_SHOWN, maxWidth),
    ...table('thread', threadColumns, threads, THREADS_SHOWN, maxWidth),
    ...notes(profile).flatMap(wrapped),
    ...verdict,
  ];
}

/** A table of the locks most waited for, one of the threads that made others wait most, and a sentence on the bottleneck. */
export function renderProfile(source: ReportSource, options: ProfileTableOptions = {}): string {
  checkKeys('the options of renderProfile()', options, ['width']);
  const width = checkInteger('width', options.width ?? 0, 0);
  return profileTable(readSource(source).profile, width || undefined).join('\n');
}
