// A profile as text for a terminal.
import { checkInteger, checkKeys } from '../../errors.js';
import type { LockProfile, Profile, SiteWaiting, ThreadProfile, Usage } from '../../sync/index.js';
import { counted, figure, plainLine, textWidth, wrap } from '../../text/index.js';
import { duration } from '../duration.js';
import { type ReportSource, readSource } from '../trace/source.js';
import { bottleneckOf } from './bottleneck.js';
import { type Column, clip, renderColumns } from './columns.js';
import {
  CAUSE_NAMES,
  causesOf,
  clockNotes,
  describeDroppedWaits,
  holdCell,
  isHoldEstimated,
  markedDuration,
  percent,
  siteLabel,
  sumBySite,
  totalOf,
} from './findings.js';

const LOCKS_SHOWN = 10;
const THREADS_SHOWN = 16;
const LINES_SHOWN = 5;
/** How much of a function's name is shown. */
const LONGEST_FUNCTION = 30;
/** How much of a terminal's width a path may take. */
const PATH_SHARE = 0.55;
/** A terminal must be this wide for the medians and 99th percentiles. */
const WIDE = 132;
const SPARE_COLUMNS = ['Fairness', 'longest', 'Contended', 'Held', 'Taken', 'Function', 'Share', 'For'];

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

function figures<Row>(title: string, cell: (row: Row) => string): Column<Row> {
  return { title, cell, isFigure: true };
}

function usageColumns(profile: Profile, isWide: boolean): Column<Usage>[] {
  const held = (title: string, msOf: (usage: Usage) => number): Column<Usage> =>
    figures(title, (usage) => holdCell(profile, usage, msOf(usage)));
  const ifWide = (...columns: Column<Usage>[]): Column<Usage>[] => (isWide ? columns : []);
  return [
    figures('Taken', ({ acquisitions }) => figure(acquisitions)),
    figures('Contended', ({ contended }) => figure(contended)),
    figures('Waited', ({ waitMs }) => time(waitMs)),
    ...ifWide(
      figures('median', ({ wait }) => time(wait.medianMs)),
      figures('p99', ({ wait }) => time(wait.p99Ms)),
    ),
    figures('longest', ({ wait }) => time(wait.longestMs)),
    held('Held', ({ holdMs }) => holdMs),
    ...ifWide(
      held('median', ({ hold }) => hold.medianMs),
      held('p99', ({ hold }) => hold.p99Ms),
      held('longest', ({ hold }) => hold.longestMs),
    ),
  ];
}

/** The waiting that is blamed on no holder, in a sentence. Older profiles blame holders for nearly all. */
function describeUnblamed({ locks, blame }: Profile): string | undefined {
  const waitMs = totalOf(locks, 'waitMs');
  const all = { waitMs, eventLoopMs: totalOf(locks, 'eventLoopMs'), handOverMs: totalOf(locks, 'handOverMs') };
  const causes = causesOf(
    all,
    blame.reduce((sum, entry) => sum + entry.waitMs, 0),
  );
  const parts = (['eventLoopMs', 'handOverMs', 'unknownMs'] as const)
    .filter((cause) => causes[cause] > 0)
    .map((cause) => `${duration(causes[cause])} (${percent(causes[cause] / waitMs)}) went to ${CAUSE_NAMES[cause]}`);
  return parts.length === 0 ? undefined : `Of all waiting, ${new Intl.ListFormat('en').format(parts)}.`;
}

/** What the figures leave out or only estimate. */
function notes(profile: Profile): string[] {
  const { locks, holderSites = [], waiterSites = [], untrackedAcquisitions, droppedDetails, droppedThreads } = profile;
  const gaveUp = totalOf(locks, 'gaveUp');
  const hasEstimates =
    locks.some((lock) => isHoldEstimated(profile, lock)) ||
    [...holderSites, ...waiterSites].some(({ isEstimate }) => isEstimate);
  const unblamed = describeUnblamed(profile);
  const all: [unknown, string][] = [
    [unblamed, unblamed ?? ''],
    [gaveUp, `Waiting includes ${counted(gaveUp, 'wait')} that ended without the lock.`],
    [
      hasEstimates,
      'Times with ~ are estimated from a sample, and ? stands where none was timed. The other figures are measured.',
    ],
    [
      untrackedAcquisitions,
      `There were too many locks to tell apart: ${figure(untrackedAcquisitions)} acquisitions are under "(other locks)".`,
    ],
    [profile.droppedWaits, describeDroppedWaits(profile)],
    [droppedDetails, `Medians, percentiles and blame had no room for ${counted(droppedDetails, 'duration')}.`],
    [droppedThreads, `There was no room for ${counted(droppedThreads, 'thread')}, which nothing here counts.`],
  ];
  return all.filter(([applies]) => applies).map(([, note]) => note);
}

/** Cuts a path at its start, since its end has the file and the line. */
function clipStart(text: string, width: number): string {
  const characters = [...text];
  while (characters.length > 1 && textWidth(characters.join('')) > width) characters.splice(0, 2, '…');
  return characters.join('');
}

/** The lines of code with the most waiting, over all locks. Nothing if no line is known. */
function siteTable(
  profile: Profile,
  titles: [string, string],
  entries?: readonly SiteWaiting[],
  maxWidth?: number,
): string[] {
  const rows = sumBySite(entries);
  if (rows.every(({ site }) => site === undefined)) return [];
  const waitMs = totalOf(profile.locks, 'waitMs');
  const lockOf = ({ lock, lockCount }: (typeof rows)[number]): string =>
    lockCount > 1 ? counted(lockCount, 'lock') : (profile.locks.find(({ id }) => id === lock)?.name ?? '');
  const functionOf = ({ site }: SiteWaiting): string => plainLine(profile.sites?.[site ?? -1]?.functionName ?? '');
  const pathWidth = Math.ceil((maxWidth ?? Number.POSITIVE_INFINITY) * PATH_SHARE);
  const columns: Column<(typeof rows)[number]>[] = [
    { title: titles[0], cell: ({ site }) => clipStart(siteLabel(profile, site), pathWidth), isWhole: true },
    { title: 'Function', cell: (row) => clip(functionOf(row), LONGEST_FUNCTION) },
    { title: 'For', cell: lockOf },
    figures(titles[1], (row) => markedDuration(row.waitMs, row.isEstimate)),
    figures('Share', (row) => percent(row.waitMs / waitMs)),
  ];
  return table('line', columns, rows, LINES_SHOWN, maxWidth);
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
  const verdict = [...clockNotes(profile), bottleneckOf(profile)].flatMap(wrapped);
  if (profile.locks.length === 0) return verdict;
  const usage = usageColumns(profile, (maxWidth ?? WIDE) >= WIDE);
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
    ...siteTable(profile, ['Line that held', 'Made wait'], profile.holderSites, maxWidth),
    ...siteTable(profile, ['Line that waited', 'Waited'], profile.waiterSites, maxWidth),
    ...notes(profile).flatMap(wrapped),
    ...verdict,
  ];
}

/**
 * Tables of the locks most waited for, of the threads and the lines of code that made others wait most, and of the lines
 * that waited most, and then a sentence on the bottleneck.
 *
 * @example
 * const result = await simulate({ players: [{ name: 'Ada', strategy: 'greedy' }], profile: true });
 * console.log(renderProfile(result));
 */
export function renderProfile(source: ReportSource, options: ProfileTableOptions = {}): string {
  checkKeys('the options of renderProfile()', options, ['width']);
  const width = checkInteger('width', options.width ?? 0, 0);
  return profileTable(readSource(source).profile, width || undefined).join('\n');
}
