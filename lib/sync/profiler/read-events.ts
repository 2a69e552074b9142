// Reads the threads' lists of events from a recording.
import { isEvent, kindAt } from './event-writer.js';
import { Entry, EntryKind, Header, KIND_BITS, type Recording, Section } from './memory.js';

/** A holder's part in a wait. `site` is where its stack is, or 0. */
export interface RawShare {
  readonly holder: number;
  readonly site: number;
  readonly ms: number;
}

/** An `Entry`, with the shares that came before it. */
export interface RawEvent {
  readonly kind: EntryKind;
  readonly row: number;
  readonly site: number;
  readonly startMs: number;
  readonly endMs: number;
  readonly idleMs: number;
  /** Of a wait, its holders. Of an observed hold, the one. */
  readonly holders: RawShare[];
}

/** One thread's events, in order of their end, and those that are written but are not to be shown. */
export interface ThreadEvents {
  readonly kept: RawEvent[];
  readonly dropped: RawEvent[];
}

interface OrderedEvent extends RawEvent {
  readonly order: number;
  readonly shares: number;
}

/** Nothing if its thread began to use the entry again while it was read. */
function readEntry(recording: Recording, at: number): OrderedEvent | undefined {
  const row = recording.word(at + Entry.row);
  const order = recording.number(at + Entry.order);
  const kind = kindAt(recording, at);
  const holder = kind > EntryKind.partialHold ? recording.word(at + Entry.holder) : 0;
  const share = { holder, site: recording.word(at + Entry.holderSite), ms: recording.number(at + Entry.heldMs) };
  const entry = {
    kind,
    row,
    site: recording.word(at + Entry.site),
    startMs: recording.number(at + Entry.startMs),
    endMs: recording.number(at + Entry.endMs),
    idleMs: recording.number(at + Entry.idleMs),
    holders: holder === 0 ? [] : [share],
    order,
    shares: recording.word(at + Entry.kind) >> KIND_BITS,
  };
  const isWhole = row !== 0 && recording.word(at + Entry.row) === row && recording.number(at + Entry.order) === order;
  return isWhole ? entry : undefined;
}

/** Gives each wait its shares, and keeps the last `limit` events. */
function assemble(entries: OrderedEvent[], limit: number): ThreadEvents {
  const events: ThreadEvents = { kept: [], dropped: [] };
  let excess = entries.filter(({ kind }) => isEvent(kind)).length - limit;
  entries.sort((a, b) => a.order - b.order);
  for (const [index, entry] of entries.entries()) {
    if (entry.kind === EntryKind.share) continue;
    const first = index - entry.shares;
    const hasAllShares = first >= 0 && entries[first]?.order === entry.order - entry.shares;
    if (excess > 0 || !hasAllShares) {
      if (!isEvent(entry.kind)) continue;
      events.dropped.push(entry);
      excess--;
      continue;
    }
    for (let at = first; at < index; at++) entry.holders.push(...(entries[at] as RawEvent).holders);
    events.kept.push(entry);
  }
  return events;
}

/** By where their writer's `ThreadWord`s are. */
export function readEvents(recording: Recording): Map<number, ThreadEvents> {
  const byThread = new Map<number, OrderedEvent[]>();
  recording.forEach(Section.events, Entry.size, (at) => {
    const entry = readEntry(recording, at);
    if (entry === undefined) return;
    const thread = recording.word(at + Entry.writer);
    if (!byThread.has(thread)) byThread.set(thread, []);
    byThread.get(thread)?.push(entry);
  });
  const limit = recording.word(Header.eventsPerThread);
  return new Map([...byThread].map(([thread, entries]) => [thread, assemble(entries, limit)]));
}

/** A hold on the timeline, which can grow. */
export interface Bar {
  startMs: number;
  endMs: number;
  isEstimate?: true;
}

/**
 * Joins one thread's holds of one lock that only waiters saw, which overlap if there were several waiters, with those
 * that it timed itself. An observed hold that touches a timed one extends it. Gives the observed ones that remain.
 * Those that are no estimate are tails: one that only adds to the end of a timed hold leaves it exact.
 */
export function joinObserved<Hold extends Bar>(timed: readonly Hold[], observed: Hold[]): Hold[] {
  const joined: Hold[] = [];
  for (const hold of observed.sort((a, b) => a.startMs - b.startMs)) {
    const last = joined.at(-1);
    if (last === undefined || hold.startMs > last.endMs) joined.push(hold);
    else if (hold.endMs > last.endMs) Object.assign(last, hold, { startMs: last.startMs });
  }
  const bars = timed.toSorted((a, b) => a.startMs - b.startMs);
  let next = 0;
  return joined.filter((hold) => {
    while (next < bars.length && (bars[next] as Hold).endMs < hold.startMs) next++;
    let end = next;
    while (end < bars.length && (bars[end] as Hold).startMs <= hold.endMs) end++;
    for (let at = next; at < end; at++) {
      const bar = bars[at] as Hold;
      const startMs = at === next ? Math.min(bar.startMs, hold.startMs) : bar.startMs;
      const endMs = Math.max(bar.endMs, at + 1 < end ? (bars[at + 1] as Hold).startMs : hold.endMs);
      if (startMs < bar.startMs || (endMs > bar.endMs && hold.isEstimate)) bar.isEstimate = true;
      Object.assign(bar, { startMs, endMs });
    }
    hold.isEstimate = true;
    return end === next;
  });
}
