import type { Runner, Sample } from './case.js';

/** Optimised code needs about this many samples' worth of time to arrive, and to survive a second set of objects. */
const WARM_UP_SAMPLES = 4;
const MOST_GROWTH = 16;

/**
 * Warms up work that must be told its size beforehand, and finds the size that lasts about `durationMs`. No run is
 * smaller than `leastSize`, for work whose fixed costs alone could fill that time.
 */
export async function paced(
  durationMs: number,
  run: (size: number) => Promise<Sample>,
  leastSize = 1,
): Promise<Runner> {
  let size = leastSize;
  for (let warm = 0; warm < WARM_UP_SAMPLES; ) {
    const { ms } = await run(size);
    if (ms > durationMs / 2) warm++;
    size = Math.max(leastSize, Math.ceil(size * Math.min(durationMs / ms, MOST_GROWTH)));
  }
  return { sample: () => run(size) };
}
