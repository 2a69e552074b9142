// A histogram of waits in nanoseconds. pthread-mutex.c fills the same buckets, which no library's would allow.

/** How many waits fell in each bucket. */
export type Waits = readonly number[];

/** Each doubling has 2^4 buckets, so a bucket's middle is within about 3% of any wait in it. */
const FINE_BITS = 4;
const FINE = 1 << FINE_BITS;
const LONGEST_NS = 2 ** 32 - 1;

export function bucketOf(ns: number): number {
  const whole = Math.min(ns, LONGEST_NS) >>> 0;
  const shift = Math.max(0, 31 - FINE_BITS - Math.clz32(whole));
  return shift * FINE + (whole >>> shift);
}

export const BUCKETS = bucketOf(LONGEST_NS) + 1;

function middleOf(bucket: number): number {
  const shift = Math.max(0, Math.floor(bucket / FINE) - 1);
  return (bucket - shift * FINE + 0.5) * 2 ** shift - 0.5;
}

export function mergeWaits(all: readonly Waits[]): Waits {
  return Array.from({ length: BUCKETS }, (_, bucket) => all.reduce((sum, waits) => sum + (waits[bucket] ?? 0), 0));
}

/** The wait that `share` of all waits are no longer than. */
export function percentileNs(waits: Waits, share: number): number {
  let left = share * waits.reduce((sum, count) => sum + count, 0);
  return middleOf(
    waits.findIndex((count) => {
      left -= count;
      return left <= 0;
    }),
  );
}
