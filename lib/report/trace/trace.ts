// A profile in Chrome's Trace Event Format, whose times are in microseconds.
import type { Profile, UnrecordedTime, WaitShare } from '../../sync/index.js';
import { duration, NS_PER_MS } from '../duration.js';
import { siteLabel } from '../text/findings.js';
import { byThread, gapsOf, type HandOver, handOversOf, type Names, namesOf, type Span, spansOf } from './events.js';
import { dealLanes } from './lanes.js';
import { type ReportSource, readSource } from './source.js';

const NS_PER_US = 1000;
const pid = 1;

/** What a viewer shows of a slice. */
type Describe = (span: Span) => object;

function describer(profile: Profile, names: Names): Describe {
  const labels = (profile.sites ?? []).map((_, site) => siteLabel(profile, site));
  const describeShare = ({ threadId, ms, site }: WaitShare): string =>
    `${names.thread(threadId)}: ${duration(ms)}${site === undefined ? '' : ` at ${labels[site]}`}`;
  return ({ kind, lock, holder, event: { site, holders, eventLoopMs, handOverMs, isEstimate } }) => ({
    name: kind === 'wait' ? `wait for ${names.lock(lock)}` : `hold ${names.lock(lock)}`,
    cat: kind,
    // JSON leaves out those that are undefined.
    args: {
      lock,
      line: site === undefined ? undefined : labels[site],
      holder: holder === undefined ? undefined : names.thread(holder),
      holders: holders?.map(describeShare),
      eventLoopMs,
      handOverMs,
      estimate: isEstimate && 'timed only while somebody waited, so it may have begun earlier',
    },
  });
}

function nameTrack(tid: number, name: string): object[] {
  return [
    { ph: 'M', pid, tid, name: 'thread_name', args: { name } },
    { ph: 'M', pid, tid, name: 'thread_sort_index', args: { sort_index: tid } },
  ];
}

function slice(span: Span, tid: number, describe: Describe): object {
  // Some viewers add ts and dur as they are, and drop the next slice if the sum is past its start by a rounding error.
  // A difference of the two rounded times adds up again.
  const ts = span.startNs / NS_PER_US;
  return { ph: 'X', pid, tid, ts, dur: span.endNs / NS_PER_US - ts, ...describe(span) };
}

/** The viewer finds room for an async slice itself, but draws no flow to or from it. */
function asyncSlice(span: Span, tid: number, id: number, describe: Describe): object[] {
  const shared = { pid, tid, id, ...describe(span) };
  return [
    { ph: 'b', ts: span.startNs / NS_PER_US, ...shared },
    { ph: 'e', ts: span.endNs / NS_PER_US, ...shared },
  ];
}

function unrecordedSlice(
  { threadId, startMs, endMs }: UnrecordedTime,
  tid: number,
  id: number,
  names: Names,
): object[] {
  const shared = { pid, tid, id, cat: 'note', name: `no record of ${names.thread(threadId)}` };
  const timeOf = (ms: number): number => Math.round(ms * NS_PER_MS) / NS_PER_US;
  return [
    { ph: 'b', ts: timeOf(startMs), ...shared },
    { ph: 'e', ts: timeOf(endMs), ...shared },
  ];
}

/**
 * Perfetto gives each end of a flow to the last slice begun on its track, even one that has ended. Only at a hold's own
 * start is that sure to be the hold, so a flow goes from the start of one to the start of the next.
 */
function flow({ from, to }: HandOver, id: number, tids: ReadonlyMap<Span, number>): object[] {
  if (!tids.has(from) || !tids.has(to)) return [];
  const shared = { pid, id, name: 'hand-over', cat: 'hand-over' };
  return [
    { ph: 's', tid: tids.get(from), ts: from.startNs / NS_PER_US, ...shared },
    { ph: 'f', tid: tids.get(to), ts: to.startNs / NS_PER_US, bp: 'e', ...shared },
  ];
}

/**
 * Chrome trace JSON, which Perfetto opens: a track for each thread with its waits and holds, and an arrow wherever a
 * lock passed to a thread that had waited for it. Throws an `InputError` unless `source` is or has a profile.
 *
 * @example
 * import { writeFileSync } from 'node:fs';
 *
 * const result = await simulate({ players: [{ name: 'Ada', strategy: 'greedy' }], profile: true });
 * writeFileSync('trace.json', renderTrace(result));
 */
export function renderTrace(source: ReportSource): string {
  const { profile } = readSource(source);
  const names = namesOf(profile);
  const spans = spansOf(profile);
  const describe = describer(profile, names);
  const handOvers = handOversOf(spans);
  const flowEnds = new Set(handOvers.flatMap(({ from, to }) => [from, to]));
  const lines: string[] = [];
  const write = (...events: object[]): unknown => lines.push(...events.map((event) => JSON.stringify(event)));
  write({
    ph: 'M',
    pid,
    name: 'process_name',
    args: { name: profile.clock === 'virtual' ? 'chestlock (virtual clock)' : 'chestlock' },
  });

  // Tracks are numbered afresh: a thread may need several, and to Perfetto thread 0 is the kernel's idle task.
  const tids = new Map<Span, number>();
  let tid = 0;
  for (const [threadId, own] of byThread(profile, spans)) {
    const { lanes, overflow } = dealLanes(own, flowEnds);
    const firstTid = tid + 1;
    for (const lane of lanes) {
      tid++;
      write(...nameTrack(tid, `${names.thread(threadId)}${tid === firstTid ? '' : ' (overlapping)'}`));
      for (const span of lane) {
        tids.set(span, tid);
        write(slice(span, tid, describe));
      }
    }
    for (const span of overflow) write(...asyncSlice(span, firstTid, lines.length, describe));
    for (const time of profile.unrecorded ?? []) {
      if (time.threadId === threadId) write(...unrecordedSlice(time, firstTid, lines.length, names));
    }
  }
  for (const handOver of handOvers) write(...flow(handOver, lines.length, tids));

  const gaps = gapsOf(profile);
  for (const name of gaps) write({ ph: 'i', s: 'g', pid, tid: 1, ts: 0, cat: 'note', name });
  const { droppedEvents, holdsAreSampled, clock } = profile;
  const otherData = JSON.stringify({ format: 1, clock, droppedEvents, holdsAreSampled });
  return `{"displayTimeUnit":"ns","otherData":${otherData},"traceEvents":[\n${lines.join(',\n')}\n]}\n`;
}
