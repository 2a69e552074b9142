import type { PackedSpans } from '../../html-data.js';

/** A wait or a hold. */
export interface Span {
  readonly kind: 'wait' | 'hold';
  readonly startNs: number;
  readonly endNs: number;
  readonly lock: number;
  /** The track of a wait's holder, or of the thread that handed a hold over, or -1. */
  readonly other: number;
  /** How long the hand-over took. */
  readonly delayNs: number;
}

export function unpack(kind: Span['kind'], { stepsNs, lengthsNs, locks, others, delaysNs }: PackedSpans): Span[] {
  let startNs = 0;
  return stepsNs.map((stepNs, at) => {
    startNs += stepNs;
    const endNs = startNs + (lengthsNs[at] as number);
    return {
      kind,
      startNs,
      endNs,
      lock: locks[at] as number,
      other: others[at] as number,
      delayNs: delaysNs[at] as number,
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

/** One thread's waits, or its holds, in order of their start. They may overlap. */
export class Lane {
  readonly spans: readonly Span[];
  readonly #startsNs: Float64Array;
  /** The latest end among the spans up to each. Unlike the ends it never falls, so it can be searched. */
  readonly #reachesNs: Float64Array;

  constructor(spans: readonly Span[]) {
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
  within(fromNs: number, toNs: number, leastNs = 0): Span[] {
    const [first, end] = this.#range(fromNs, toNs);
    const found: Span[] = [];
    for (let at = first; at < end; at++) {
      const span = this.spans[at] as Span;
      if (span.endNs >= fromNs && span.endNs - span.startNs >= leastNs) found.push(span);
    }
    return found;
  }

  filter(keeps: (span: Span) => boolean): Lane {
    return new Lane(this.spans.filter(keeps));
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
