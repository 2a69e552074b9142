import type { Profile } from '../sync/profile.js';
import { NS_PER_MS } from './duration.js';
import type { PackedSpans, TimelineData } from './html-data.js';
import { byThread, gapsOf, handOversOf, type Names, type Span, spansOf } from './trace-events.js';

function positions(ids: Iterable<number>): Map<number | undefined, number> {
  return new Map([...ids].map((id, position) => [id, position]));
}

/** Packs a profile's events for the page. */
export function packTimeline(profile: Profile, names: Names): TimelineData {
  const spans = spansOf(profile);
  const threads = byThread(profile, spans);
  const seenLocks = new Set(spans.map(({ lock }) => lock));
  const locks = new Set([...profile.locks.map(({ id }) => id).filter((id) => seenLocks.has(id)), ...seenLocks]);
  const lockPositions = positions(locks);
  const trackPositions = positions(threads.map(([threadId]) => threadId));
  const givers = new Map(handOversOf(spans).map(({ from, to }) => [to, from]));

  const pack = (own: readonly Span[]): PackedSpans => ({
    stepsNs: own.map(({ startNs }, index) => startNs - (own[index - 1]?.startNs ?? 0)),
    lengthsNs: own.map(({ startNs, endNs }) => endNs - startNs),
    locks: own.map(({ lock }) => lockPositions.get(lock) as number),
    others: own.map((span) => trackPositions.get(span.holder ?? givers.get(span)?.threadId) ?? -1),
    delaysNs: own.map((span) => span.startNs - (givers.get(span)?.endNs ?? span.startNs)),
  });
  return {
    elapsedNs: spans.reduce((last, { endNs }) => Math.max(last, endNs), Math.round(profile.elapsedMs * NS_PER_MS)),
    lockNames: [...locks].map(names.lock),
    tracks: threads.map(([threadId, own]) => ({
      name: names.thread(threadId),
      waits: pack(own.filter(({ kind }) => kind === 'wait')),
      holds: pack(own.filter(({ kind }) => kind === 'hold')),
    })),
    gaps: gapsOf(profile),
  };
}
