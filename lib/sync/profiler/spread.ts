// Durations are summed in buckets, four to each doubling, so a quantile is off by less than a fifth.
import type { Spread, WaitBucket } from './profile.js';

const PER_DOUBLING = 4;
/** The first bucket also has everything shorter. */
const SHORTEST_LOG = -16;
export const BUCKETS = 256;

export function bucketOf(ms: number): number {
  return Math.min(BUCKETS - 1, Math.max(0, Math.floor((Math.log2(ms) - SHORTEST_LOG) * PER_DOUBLING))) | 0;
}

/** Durations of one kind, as a reader gathers them. */
export class Durations {
  longestMs = 0;
  /** Made when first needed, since most locks of a large world have no waits. */
  #buckets: Map<number, { count: number; sumMs: number }> | undefined;

  add(bucket: number, count: number, sumMs: number): void {
    if (count === 0) return;
    this.#buckets ??= new Map();
    const sums = this.#buckets.get(bucket);
    this.#buckets.set(bucket, { count: count + (sums?.count ?? 0), sumMs: sumMs + (sums?.sumMs ?? 0) });
  }

  get spread(): Spread {
    const { longestMs } = this;
    if (this.#buckets === undefined) return { medianMs: 0, p99Ms: 0, longestMs };
    const sorted = [...this.#buckets].sort(([a], [b]) => a - b);
    const total = sorted.reduce((sum, [, { count }]) => sum + count, 0);
    const quantile = (share: number): number => {
      let seen = 0;
      for (const [, { count, sumMs }] of sorted) {
        seen += count;
        if (seen >= total * share) return Math.min(sumMs / count, longestMs);
      }
      return longestMs;
    };
    return { medianMs: quantile(0.5), p99Ms: quantile(0.99), longestMs };
  }

  /** A bucket for each doubling from the shortest duration to the longest. */
  get doublings(): WaitBucket[] {
    const counts: number[] = [];
    for (const [bucket, { count }] of this.#buckets ?? []) {
      const doubling = Math.floor(bucket / PER_DOUBLING);
      counts[doubling] = (counts[doubling] ?? 0) + count;
    }
    const all = Array.from(counts, (count = 0, doubling) => ({ belowMs: 2 ** (doubling + 1 + SHORTEST_LOG), count }));
    return all.slice(all.findIndex(({ count }) => count > 0));
  }
}
