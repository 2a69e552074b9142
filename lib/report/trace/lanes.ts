import type { Span } from './events.js';

/** One thread can have thousands of async waits at once, and as many tracks would bury the other threads. */
const MAX_LANES = 4;

/**
 * A trace viewer drops a slice that overlaps another on its track without nesting in it. Hand-over-hand locking and
 * async waits make such spans, so this deals a thread's spans into lanes in which they all nest. There is always a
 * first lane. Spans that fit in none are the `overflow`. No span shares a lane and a start with one of `flowEnds`,
 * or it would take that one's arrow.
 */
export function dealLanes(spans: readonly Span[], flowEnds: ReadonlySet<Span>): { lanes: Span[][]; overflow: Span[] } {
  const lanes = Array.from({ length: MAX_LANES }, () => ({ spans: [] as Span[], openEndsNs: [] as number[] }));
  const overflow: Span[] = [];
  const innermost = (openEndsNs: number[]): number => openEndsNs.at(-1) ?? Number.POSITIVE_INFINITY;
  for (const span of spans) {
    const lane = lanes.find(({ spans: dealt, openEndsNs }) => {
      const last = dealt.at(-1);
      if (last?.startNs === span.startNs && flowEnds.has(last)) return false;
      while (innermost(openEndsNs) <= span.startNs) openEndsNs.pop();
      return span.endNs <= innermost(openEndsNs);
    });
    lane?.openEndsNs.push(span.endNs);
    (lane?.spans ?? overflow).push(span);
  }
  return { lanes: lanes.map((lane) => lane.spans).filter((lane, index) => index === 0 || lane.length > 0), overflow };
}
