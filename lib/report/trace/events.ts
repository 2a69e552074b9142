// A profile's events as both the trace and the page want them: named, in whole nanoseconds, with their hand-overs.

import { InputError } from '../../errors.js';
import type { Profile, ProfileEvent } from '../../sync/index.js';
import { counted, figure, plainLine } from '../../text/index.js';
import { NS_PER_MS } from '../duration.js';
import { describeDroppedWaits } from '../text/findings.js';

/** A wait or a hold. It lasts at least a nanosecond. */
export interface Span {
  readonly kind: 'wait' | 'hold';
  readonly lock: number;
  readonly threadId: number;
  readonly startNs: number;
  readonly endNs: number;
  readonly holder: number | undefined;
  /** What it was made from, which also has its line of code, its holders and its marks. */
  readonly event: ProfileEvent;
}

/** A lock passing from one thread's hold to the hold of another, which had waited for it. */
export interface HandOver {
  readonly from: Span;
  readonly to: Span;
}

/** What locks and threads are called, by their ids. */
export interface Names {
  lock(id: number): string;
  thread(threadId: number): string;
}

/** The output is one string, and V8's longest has 512 million characters. */
const MAX_EVENTS = 1_000_000;
const LONGEST_NAME = 80;

const isWait = ({ kind }: Span): number => Number(kind === 'wait');

/** A user's name for something, on one line and of a length that can be shown. */
export function shortName(name: string): string {
  const kept = [...plainLine(name.slice(0, 4 * LONGEST_NAME))];
  return kept.length > LONGEST_NAME ? `${kept.slice(0, LONGEST_NAME - 1).join('')}…` : kept.join('');
}

/** Those who share a name are told apart by their ids. */
function namer(noun: string, entries: readonly (readonly [id: number, name: string])[]): (id: number) => string {
  const names = new Map(entries.map(([id, name]) => [id, shortName(name)]));
  const uses = new Map<string, number>();
  for (const name of names.values()) uses.set(name, (uses.get(name) ?? 0) + 1);
  return (id) => {
    const name = names.get(id);
    if (!name) return `${noun} ${id}`;
    return uses.get(name) === 1 ? name : `${name} #${id}`;
  };
}

export function namesOf({ locks, threads }: Profile): Names {
  return {
    lock: namer(
      'lock',
      locks.map(({ id, name }) => [id, name]),
    ),
    thread: namer(
      'thread',
      threads.map(({ threadId, name }) => [threadId, name]),
    ),
  };
}

/** In order of their start, and the longer first, so that a span comes before those inside it. */
export function spansOf({ events }: Profile): Span[] {
  if (events.length > MAX_EVENTS) {
    throw new InputError('ERR_LIMIT', `${figure(events.length)} events is over the limit of ${figure(MAX_EVENTS)}`);
  }
  return events
    .map((event) => {
      const { kind, lock, threadId, startMs, endMs, holder } = event;
      const startNs = Math.round(startMs * NS_PER_MS);
      return {
        kind,
        lock,
        threadId,
        startNs,
        endNs: Math.max(Math.round(endMs * NS_PER_MS), startNs + 1),
        holder,
        event,
      };
    })
    .sort((a, b) => a.startNs - b.startNs || b.endNs - a.endNs);
}

/** Every thread's spans, in the order of the threads' ids. A thread that has none is there too. */
export function byThread({ threads }: Profile, spans: readonly Span[]): [threadId: number, spans: Span[]][] {
  const groups = new Map(threads.map(({ threadId }): [number, Span[]] => [threadId, []]));
  for (const span of spans) {
    if (!groups.has(span.threadId)) groups.set(span.threadId, []);
    groups.get(span.threadId)?.push(span);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

/**
 * The hold that each wait led to. It starts at the moment when the wait ends, or earlier if another waiter saw the thread
 * in the lock before the thread read its clock. A wait that timed out has none.
 */
function holdsAfterWaits(spans: readonly Span[]): Map<Span, Span> {
  const keyOf = ({ threadId, lock }: Span): string => `${threadId} ${lock}`;
  const timeOf = (span: Span): number => (span.kind === 'wait' ? span.endNs : span.startNs);
  const lastTaken = new Map<string, Span>();
  const holds = new Map<Span, Span>();
  for (const span of spans.toSorted((a, b) => timeOf(a) - timeOf(b) || isWait(a) - isWait(b))) {
    const hold = lastTaken.get(keyOf(span));
    if (span.kind === 'hold') lastTaken.set(keyOf(span), span);
    else if (hold !== undefined) {
      const wasSeenEarly = hold.event.isEstimate && hold.startNs > span.startNs && hold.endNs >= span.endNs;
      if (hold.startNs === span.endNs || wasSeenEarly) holds.set(span, hold);
    }
  }
  return holds;
}

/** The lock came from the last hold that ended during the wait. */
export function handOversOf(spans: readonly Span[]): HandOver[] {
  const holds = holdsAfterWaits(spans);
  const lastReleased = new Map<number, Span>();
  const handOvers: HandOver[] = [];
  for (const span of spans.toSorted((a, b) => a.endNs - b.endNs || isWait(a) - isWait(b))) {
    if (span.kind === 'hold') {
      lastReleased.set(span.lock, span);
      continue;
    }
    const from = lastReleased.get(span.lock);
    const to = holds.get(span);
    if (from && to && from.endNs >= span.startNs && from.threadId !== to.threadId) handOvers.push({ from, to });
  }
  return handOvers;
}

/** What the profile leaves out, in sentences. */
export function gapsOf(profile: Profile): string[] {
  const { events, droppedEvents, holdsAreSampled, droppedThreads, untrackedAcquisitions, droppedDetails } = profile;
  return [
    droppedEvents > 0 &&
      `The timeline lacks ${figure(droppedEvents)} of ${counted(events.length + droppedEvents, 'event')}, for which threads' buffers had no room. Counts and totals include them.`,
    holdsAreSampled &&
      'Only a sample of the holds that nobody waited for was timed, so hold times are estimates. The timeline lacks the rest, and most holds under 10 µs, which blame still counts.',
    Boolean(profile.droppedWaits) && describeDroppedWaits(profile),
    droppedThreads > 0 && `The profile lacks ${counted(droppedThreads, 'thread')}, for which it had no room.`,
    untrackedAcquisitions > 0 &&
      `Some locks, with ${counted(untrackedAcquisitions, 'acquisition')} in all, are shown as one: the profile had no room to tell them apart.`,
    droppedDetails > 0 && `Distributions and blame lack ${counted(droppedDetails, 'duration')}. Totals include them.`,
  ].filter((gap) => gap !== false);
}
