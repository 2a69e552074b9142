// Packs each thread's waits and holds for the page.
import type { Profile } from '../../sync/index.js';
import { NS_PER_MS } from '../duration.js';
import { unrecordedOf } from '../text/findings.js';
import { byThread, handOversOf, namesOf, type Span } from '../trace/events.js';
import type { Columns } from './columns.js';
import type { PackedHold, PackedShare, PackedSpan, PackedTrack, PackedWait, Stretch } from './data.js';
import type { LockNumbering, Numbering } from './numbering.js';

const toNs = (ms = 0): number => Math.round(ms * NS_PER_MS);

function unrecordedByThread(profile: Profile): Map<number, Stretch[]> {
  const stretches = new Map<number, Stretch[]>();
  for (const { threadId, startMs, endMs } of unrecordedOf(profile).sort((a, b) => a.startMs - b.startMs)) {
    if (!stretches.has(threadId)) stretches.set(threadId, []);
    if (endMs > startMs) stretches.get(threadId)?.push({ startNs: toNs(startMs), endNs: toNs(endMs) });
  }
  return stretches;
}

/** A track for each of `threads`, which must have every thread that the spans refer to. */
export function packTracks(
  profile: Profile,
  spans: readonly Span[],
  locks: LockNumbering,
  threads: Numbering<number>,
): PackedTrack[] {
  const givers = new Map(handOversOf(spans).map(({ from, to }) => [to, from]));
  const pack = (own: readonly Span[]): Columns<PackedSpan> => ({
    stepNs: own.map(({ startNs }, at) => startNs - (own[at - 1]?.startNs ?? 0)),
    lengthNs: own.map(({ startNs, endNs }) => endNs - startNs),
    lock: own.map(({ lock }) => locks.positionOf(lock)),
    other: own.map((span) => {
      const threadId = span.holder ?? givers.get(span)?.threadId;
      return threadId === undefined ? -1 : threads.positionOf(threadId);
    }),
    delayNs: own.map((span) => Math.max(0, span.startNs - (givers.get(span)?.endNs ?? span.startNs))),
    site: own.map(({ event }) => event.site ?? -1),
  });
  const packWaits = (own: readonly Span[]): Columns<PackedWait> => ({
    ...pack(own),
    holders: own.map(
      ({ event }) =>
        event.holders?.map(
          ({ threadId, ms, site }): PackedShare => [threads.positionOf(threadId), toNs(ms), site ?? -1],
        ) ?? null,
    ),
    eventLoopNs: own.map(({ event }) => toNs(event.eventLoopMs)),
    handOverNs: own.map(({ event }) => toNs(event.handOverMs)),
  });
  const packHolds = (own: readonly Span[]): Columns<PackedHold> => ({
    ...pack(own),
    isEstimate: own.map(({ event }) => (event.isEstimate ? 1 : 0)),
  });
  const names = namesOf(profile);
  const usage = new Map(profile.threads.map((thread) => [thread.threadId, thread]));
  const spansByThread = new Map(byThread(profile, spans));
  const unrecorded = unrecordedByThread(profile);
  return threads.keys.map((threadId) => {
    const own = spansByThread.get(threadId) ?? [];
    const { waitMs = 0, causedWaitMs = 0 } = usage.get(threadId) ?? {};
    return {
      name: names.thread(threadId),
      waitMs,
      causedWaitMs,
      waits: packWaits(own.filter(({ kind }) => kind === 'wait')),
      holds: packHolds(own.filter(({ kind }) => kind === 'hold')),
      unrecorded: unrecorded.get(threadId) ?? [],
    };
  });
}
