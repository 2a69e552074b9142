import type { PackedTrack, Stretch } from '../../html/data.js';
import { Lane, lengthOf, type Span, unpack } from './spans.js';

/** One thread's row. */
export interface Track extends Omit<PackedTrack, 'waits' | 'holds' | 'unrecorded'> {
  /** Its position in the run's tracks, whatever row it is shown in. */
  readonly thread: number;
  readonly waits: Lane;
  readonly holds: Lane;
  /** The same holds by their `level`, and those of each level that are no estimates. */
  readonly levels: readonly { readonly all: Lane; readonly timed: Lane }[];
  readonly unrecorded: Lane<Stretch>;
  /** The holds that another thread handed over. */
  readonly handOvers: Lane;
  /** From its first event to its last. Outside that, nothing is known of it. With no events, the start is infinite. */
  readonly startNs: number;
  readonly endNs: number;
}

function lanesOf(waits: Lane, holds: Lane): Pick<Track, 'waits' | 'holds' | 'levels' | 'handOvers'> {
  const deepest = holds.spans.reduce((most, { level }) => Math.max(most, level), 0);
  const levels = Array.from({ length: deepest + 1 }, (_, at) => {
    const all = holds.filter(({ level }) => level === at);
    return { all, timed: all.filter(({ isEstimate }) => !isEstimate) };
  });
  return { waits, holds, levels, handOvers: holds.filter(({ other }) => other >= 0) };
}

export function readTrack(track: PackedTrack, thread: number): Track {
  const waits = new Lane(unpack('wait', thread, track.waits));
  const holds = new Lane(unpack('hold', thread, track.holds));
  const startNs = Math.min(...[waits, holds].map(({ spans }) => spans[0]?.startNs ?? Number.POSITIVE_INFINITY));
  return {
    ...track,
    ...lanesOf(waits, holds),
    unrecorded: new Lane(track.unrecorded),
    thread,
    startNs,
    endNs: Math.max(waits.endNs, holds.endNs),
  };
}

/** The same track with the waits and holds of one lock. */
export function onlyLock(track: Track, lock: number): Track {
  const narrow = (lane: Lane): Lane => lane.filter((span) => span.lock === lock);
  return { ...track, ...lanesOf(narrow(track.waits), narrow(track.holds)) };
}

export function longestWait(tracks: readonly Track[]): Span | undefined {
  let longest: Span | undefined;
  for (const { waits } of tracks) {
    for (const span of waits.spans) if (!longest || lengthOf(span) > lengthOf(longest)) longest = span;
  }
  return longest;
}

/** The span of a track after or before `current`; with none, the first from `fromNs` on. */
export function stepFrom(track: Track, current: Span | undefined, step: 1 | -1, fromNs: number): Span | undefined {
  const spans = [...track.waits.spans, ...track.holds.spans].sort((a, b) => a.startNs - b.startNs);
  if (current === undefined) return spans.find(({ endNs }) => endNs >= fromNs) ?? spans.at(-1);
  return spans[spans.indexOf(current) + step] ?? current;
}
