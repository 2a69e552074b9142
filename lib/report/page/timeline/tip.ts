// The words for a wait or a hold. They come from the whole run, whatever lock is selected.
import { figure } from '../../../text/index.js';
import { duration, moment, NS_PER_MS } from '../../duration.js';
import { CAUSE_NAMES } from '../../text/findings.js';
import { breakable, type Child, element } from '../dom.js';
import type { Run } from '../run.js';
import { lengthOf, type Span } from './spans.js';
import type { Track } from './tracks.js';

const MOST_LISTED = 5;

type Share = readonly [name: string, timeNs: number, site?: string | undefined];

const time = (timeNs: number): string => duration(timeNs / NS_PER_MS);
const line = (...children: Child[]): HTMLElement => element('div', {}, ...children);

/** A line's file and the folder that it is in. The tables have the whole path. */
function shortSite({ sites }: Run, site: number): string | undefined {
  return sites[site]?.label.replace(/^.+[/\\](?=[^/\\]+[/\\][^/\\]+$)/, '…/');
}

/** For how long each thread held, or waited for, a span's lock during that span. The longest first. */
function rivalsOf({ tracks }: Run, span: Span, kind: 'waits' | 'holds'): Share[] {
  const overlapNs = (rival: Span): number => Math.min(rival.endNs, span.endNs) - Math.max(rival.startNs, span.startNs);
  // A hold that a waiter saw can begin before the end of the wait that led to it.
  const ledToIt = (rival: Span): boolean =>
    Boolean(span.isEstimate) && rival.thread === span.thread && rival.endNs < span.endNs;
  return tracks
    .map((track): Share => {
      const overlapping = track[kind].within(span.startNs, span.endNs);
      const rivals = overlapping.filter((rival) => rival.lock === span.lock && !ledToIt(rival));
      return [track.name, rivals.reduce((sum, rival) => sum + overlapNs(rival), 0)];
    })
    .filter(([, timeNs]) => timeNs > 0)
    .sort(([, a], [, b]) => b - a);
}

const totalNs = (shares: readonly Share[]): number => shares.reduce((sum, [, timeNs]) => sum + timeNs, 0);

function items(shares: readonly Share[]): HTMLElement {
  const made = shares.map(([name, timeNs, site]) => {
    const where = site === undefined ? [] : [element('span', { class: 'note' }, ' at ', ...breakable(site))];
    return element('li', {}, element('span', {}, name, ...where), element('span', {}, time(timeNs)));
  });
  return element('ul', {}, ...made);
}

/** Nothing, if there are no shares. */
function listed(title: string, shares: readonly Share[]): HTMLElement[] {
  const rest = shares.slice(MOST_LISTED);
  const others: Share[] = rest.length > 1 ? [[`${figure(rest.length)} others`, totalNs(rest)]] : rest;
  return shares.length > 0 ? [line(title, items([...shares.slice(0, MOST_LISTED), ...others]))] : [];
}

/** An older profile doesn't divide a wait among its holders, so the holds in the timeline have to tell. */
function describeOverlaps(run: Run, wait: Span): HTMLElement[] {
  const holders = rivalsOf(run, wait, 'holds');
  const named = run.tracks[wait.other]?.name;
  if (holders.length === 0) return [line(named === undefined ? 'Its holder is not known' : `Held mostly by ${named}`)];
  const restNs = lengthOf(wait) - totalNs(holders);
  return [
    ...listed('Held by', holders),
    ...(restNs > 0 ? [line(`No hold is recorded for ${time(restNs)} of it`)] : []),
  ];
}

/** The parts add up to the wait, and over all waits to the blame. */
function describeCauses(run: Run, wait: Span): HTMLElement[] {
  if (wait.holders === null) return describeOverlaps(run, wait);
  const holders = wait.holders.map(([thread, heldNs, site]): Share => {
    const name = thread === wait.thread ? 'another of its own tasks' : (run.tracks[thread] as Track).name;
    return [name, heldNs, shortSite(run, site)];
  });
  const restNs = lengthOf(wait) - totalNs(holders) - wait.eventLoopNs - wait.handOverNs;
  // Each part, and each end of the wait, was rounded to a nanosecond.
  const roundingNs = holders.length + 3;
  const others: Share[] = [
    [CAUSE_NAMES.eventLoopMs, wait.eventLoopNs],
    [CAUSE_NAMES.handOverMs, wait.handOverNs],
    [CAUSE_NAMES.unknownMs, restNs > roundingNs ? restNs : 0],
  ];
  return [
    ...listed('Held by', holders),
    ...listed(
      holders.length > 0 ? 'Other causes' : 'Causes',
      others.filter(([, timeNs]) => timeNs > 0),
    ),
  ];
}

function describeWaiters(run: Run, hold: Span): HTMLElement[] {
  const waiters = rivalsOf(run, hold, 'waits');
  const giver = run.tracks[hold.other]?.name;
  return [
    ...(giver === undefined ? [] : [line(`Handed over by ${giver} in ${time(hold.delayNs)}`)]),
    ...listed('Kept waiting', waiters),
  ];
}

/** The locks that the thread held already, the outermost first. */
function describeOuterHolds({ tracks, locks }: Run, span: Span): HTMLElement[] {
  const outer = (tracks[span.thread] as Track).holds
    .within(span.startNs + 1, span.startNs + 1)
    .filter((hold) => hold !== span && hold.startNs <= span.startNs && hold.endNs > span.startNs);
  const names = outer.slice(0, MOST_LISTED).map(({ lock }) => locks[lock]?.name);
  const more = outer.length > MOST_LISTED ? ` and ${figure(outer.length - MOST_LISTED)} more` : '';
  return outer.length > 0 ? [line(`While holding ${names.join(', ')}${more}`)] : [];
}

export function describeSpan(run: Run, span: Span): HTMLElement[] {
  const { kind, startNs } = span;
  const [length, lock] = [time(lengthOf(span)), run.locks[span.lock]?.name];
  const action =
    kind === 'wait'
      ? `waited ${length} for ${lock}`
      : `held ${lock} for ${span.isEstimate ? 'at least ' : ''}${length}`;
  const site = shortSite(run, span.site);
  const start = moment(startNs, Math.min(lengthOf(span), startNs || 1) / 10);
  return [
    element('strong', {}, `${run.tracks[span.thread]?.name} ${action}`),
    ...(site === undefined ? [] : [line('At ', ...breakable(site))]),
    ...(kind === 'wait' ? describeCauses(run, span) : describeWaiters(run, span)),
    ...describeOuterHolds(run, span),
    line(span.isEstimate ? `From ${start} or earlier: only a part of it was timed` : `From ${start}`),
  ];
}
