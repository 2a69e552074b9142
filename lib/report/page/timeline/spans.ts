import type { Columns } from '../../html/columns.js';
import type { PackedHold, PackedSpan, PackedWait, Stretch } from '../../html/data.js';

/** A wait or a hold. The fields that only the other kind has are 0 or null. */
export interface Span extends Stretch, Omit<PackedWait & PackedHold, 'stepNs' | 'lengthNs'> {
  readonly kind: 'wait' | 'hold';
  readonly thread: number;
  /** Of a hold, the first level that none of its thread's other holds was on when it began. Of a wait, 0. */
  readonly level: number;
}

/** Holds that are nested deeper share this level. */
const DEEPEST_LEVEL = 3;

export function lengthOf({ startNs, endNs }: Stretch): number {
  return endNs - startNs;
}

export function unpack(
  kind: Span['kind'],
  thread: number,
  packed: Columns<PackedSpan> & Partial<Columns<PackedWait & PackedHold>>,
): Span[] {
  const takenUntilNs: number[] = [];
  let startNs = 0;
  return packed.stepNs.map((stepNs, at) => {
    startNs += stepNs;
    const endNs = startNs + (packed.lengthNs[at] as number);
    let level = 0;
    while (kind === 'hold' && level < DEEPEST_LEVEL && (takenUntilNs[level] ?? 0) > startNs) level++;
    takenUntilNs[level] = endNs;
    return {
      kind,
      thread,
      level,
      startNs,
      endNs,
      lock: packed.lock[at] as number,
      other: packed.other[at] as number,
      delayNs: packed.delayNs[at] as number,
      site: packed.site[at] as number,
      holders: packed.holders?.[at] ?? null,
      eventLoopNs: packed.eventLoopNs?.[at] ?? 0,
      handOverNs: packed.handOverNs?.[at] ?? 0,
      isEstimate: packed.isEstimate?.[at] ?? 0,
    };
  });
}

/** The first position below `length` that passes a test which, once passed, is passed by all later ones. */
function firstPassing(length: number, passes: (at: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One thread's waits, its holds or its times with no record, in order of their start. They may overlap. */
export class Lane<Item extends Stretch = Span> {
  readonly spans: readonly Item[];
  readonly #startsNs: Float64Array;
  /** The latest end among the spans up to each. Unlike the ends it never falls, so it can be searched. */
  readonly #reachesNs: Float64Array;

  constructor(spans: readonly Item[]) {
    this.spans = spans;
    this.#startsNs = Float64Array.from(spans, ({ startNs }) => startNs);
    let reachNs = 0;
    this.#reachesNs = Float64Array.from(spans, ({ endNs }) => {
      reachNs = Math.max(reachNs, endNs);
      return reachNs;
    });
  }

  get endNs(): number {
    return this.#reachesNs.at(-1) ?? 0;
  }

  #range(fromNs: number, toNs: number): [first: number, end: number] {
    const { length } = this.spans;
    return [
      firstPassing(length, (at) => (this.#reachesNs[at] as number) >= fromNs),
      firstPassing(length, (at) => (this.#startsNs[at] as number) > toNs),
    ];
  }

  /** At most this many spans touch a stretch of time. */
  countWithin(fromNs: number, toNs: number): number {
    const [first, end] = this.#range(fromNs, toNs);
    return end - first;
  }

  /** The spans that touch a stretch of time and last at least `leastNs`. */
  within(fromNs: number, toNs: number, leastNs = 0): Item[] {
    const [first, end] = this.#range(fromNs, toNs);
    const found: Item[] = [];
    for (let at = first; at < end; at++) {
      const span = this.spans[at] as Item;
      if (span.endNs >= fromNs && span.endNs - span.startNs >= leastNs) found.push(span);
    }
    return found;
  }

  filter(keeps: (span: Item) => boolean): Lane<Item> {
    const kept = this.spans.filter(keeps);
    return kept.length === this.spans.length ? this : new Lane(kept);
  }

  /** Cuts a stretch of time into equal columns, and adds to each the share of it that lies in any span. */
  addShares(fromNs: number, toNs: number, shares: Float32Array): void {
    const [first, end] = this.#range(fromNs, toNs);
    const scale = shares.length / (toNs - fromNs);
    let covered = 0;
    for (let at = first; at < end; at++) {
      const right = Math.min(((this.#reachesNs[at] as number) - fromNs) * scale, shares.length);
      let left = Math.max(((this.#startsNs[at] as number) - fromNs) * scale, covered);
      for (let column = Math.floor(left); left < right; left = ++column) {
        shares[column] = (shares[column] as number) + Math.min(right, column + 1) - left;
      }
      covered = right;
    }
  }
}
