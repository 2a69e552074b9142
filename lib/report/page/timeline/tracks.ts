import type { TimelineData } from '../../html-data.js';
import { Lane, type Span, unpack } from './spans.js';

/** One thread's row. */
export interface Track {
  readonly name: string;
  readonly waits: Lane;
  readonly holds: Lane;
  /** The holds that another thread handed over. */
  readonly handOvers: Lane;
  /** From its first event to its last. Outside that, nothing is known of it. With no events, the start is infinite. */
  readonly startNs: number;
  readonly endNs: number;
}

/** A span, and the position of its track. */
export interface Located {
  readonly row: number;
  readonly span: Span;
}

export function readTracks({ tracks }: TimelineData): Track[] {
  return tracks.map((track) => {
    const waits = new Lane(unpack('wait', track.waits));
    const holds = new Lane(unpack('hold', track.holds));
    const startNs = Math.min(...[waits, holds].map(({ spans }) => spans[0]?.startNs ?? Number.POSITIVE_INFINITY));
    const handOvers = holds.filter(({ other }) => other >= 0);
    return { name: track.name, waits, holds, handOvers, startNs, endNs: Math.max(waits.endNs, holds.endNs) };
  });
}

/** The same tracks with the waits and holds of one lock. */
export function onlyLock(tracks: readonly Track[], lock: number): Track[] {
  const narrow = (lane: Lane): Lane => lane.filter((span) => span.lock === lock);
  return tracks.map((track) => ({
    ...track,
    waits: narrow(track.waits),
    holds: narrow(track.holds),
    handOvers: narrow(track.handOvers),
  }));
}

export function lengthOf({ startNs, endNs }: Pick<Span, 'startNs' | 'endNs'>): number {
  return endNs - startNs;
}

export function longestWait(tracks: readonly Track[]): Located | undefined {
  let longest: Located | undefined;
  for (const [row, { waits }] of tracks.entries()) {
    for (const span of waits.spans) if (!longest || lengthOf(span) > lengthOf(longest.span)) longest = { row, span };
  }
  return longest;
}

/** The span of a track after or before `current`; with none, the first from `fromNs` on. */
export function stepFrom(track: Track, current: Span | undefined, step: 1 | -1, fromNs: number): Span | undefined {
  const spans = [...track.waits.spans, ...track.holds.spans].sort((a, b) => a.startNs - b.startNs);
  if (current === undefined) return spans.find(({ endNs }) => endNs >= fromNs) ?? spans.at(-1);
  return spans[spans.indexOf(current) + step] ?? current;
}
