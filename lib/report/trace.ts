// A profile in Chrome's Trace Event Format, whose times are in microseconds.
import {
  byThread,
  gapsOf,
  type HandOver,
  handOversOf,
  type Names,
  namesOf,
  type Span,
  spansOf,
} from './trace-events.js';
import { dealLanes } from './trace-lanes.js';
import { type ReportSource, readSource } from './trace-source.js';

const NS_PER_US = 1000;
const pid = 1;

function describe({ kind, lock, holder }: Span, names: Names): object {
  const name = kind === 'wait' ? `wait for ${names.lock(lock)}` : `hold ${names.lock(lock)}`;
  return { name, cat: kind, args: { lock, ...(holder !== undefined && { holder: names.thread(holder) }) } };
}

function nameTrack(tid: number, name: string): object[] {
  return [
    { ph: 'M', pid, tid, name: 'thread_name', args: { name } },
    { ph: 'M', pid, tid, name: 'thread_sort_index', args: { sort_index: tid } },
  ];
}

function slice(span: Span, tid: number, names: Names): object {
  // Some viewers add ts and dur as they are, and drop the next slice if the sum is past its start by a rounding error.
  // A difference of the two rounded times adds up again.
  const ts = span.startNs / NS_PER_US;
  return { ph: 'X', pid, tid, ts, dur: span.endNs / NS_PER_US - ts, ...describe(span, names) };
}

/** The viewer finds room for an async slice itself, but draws no flow to or from it. */
function asyncSlice(span: Span, tid: number, id: number, names: Names): object[] {
  const shared = { pid, tid, id, ...describe(span, names) };
  return [
    { ph: 'b', ts: span.startNs / NS_PER_US, ...shared },
    { ph: 'e', ts: span.endNs / NS_PER_US, ...shared },
  ];
}

/** Each end of a flow belongs to the slice that is open at its time: the last nanosecond of one hold, the first of the next. */
function flow({ from, to }: HandOver, id: number, tids: ReadonlyMap<Span, number>): object[] {
  if (!tids.has(from) || !tids.has(to)) return [];
  const shared = { pid, id, name: 'hand-over', cat: 'hand-over' };
  return [
    { ph: 's', tid: tids.get(from), ts: (from.endNs - 1) / NS_PER_US, ...shared },
    { ph: 'f', tid: tids.get(to), ts: to.startNs / NS_PER_US, bp: 'e', ...shared },
  ];
}

/**
 * Chrome trace JSON, which Perfetto opens: a track for each thread with its waits and holds, and an arrow wherever a
 * lock passed to a thread that had waited for it. Throws an `InputError` unless `source` is or has a profile.
 */
export function renderTrace(source: ReportSource): string {
  const { profile } = readSource(source);
  const names = namesOf(profile);
  const spans = spansOf(profile);
  const lines: string[] = [];
  const write = (...events: object[]): unknown => lines.push(...events.map((event) => JSON.stringify(event)));
  write({ ph: 'M', pid, name: 'process_name', args: { name: 'chestlock' } });

  // Tracks are numbered afresh: a thread may need several, and to Perfetto thread 0 is the kernel's idle task.
  const tids = new Map<Span, number>();
  let tid = 0;
  for (const [threadId, own] of byThread(profile, spans)) {
    const { lanes, overflow } = dealLanes(own);
    const firstTid = tid + 1;
    for (const lane of lanes) {
      tid++;
      write(...nameTrack(tid, `${names.thread(threadId)}${tid === firstTid ? '' : ' (overlapping)'}`));
      for (const span of lane) {
        tids.set(span, tid);
        write(slice(span, tid, names));
      }
    }
    for (const span of overflow) write(...asyncSlice(span, firstTid, lines.length, names));
  }
  for (const handOver of handOversOf(spans)) write(...flow(handOver, lines.length, tids));

  const gaps = gapsOf(profile);
  for (const name of gaps) write({ ph: 'i', s: 'g', pid, tid: 1, ts: 0, cat: 'note', name });
  const { droppedEvents, holdsAreSampled } = profile;
  const otherData = JSON.stringify({ format: 1, droppedEvents, holdsAreSampled });
  return `{"displayTimeUnit":"ns","otherData":${otherData},"traceEvents":[\n${lines.join(',\n')}\n]}\n`;
}
