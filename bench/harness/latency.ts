// Samples of something that is done once and waited for.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../lib/package-files.js';
import type { Entrant, Runner, Sample } from './case.js';
import { median } from './statistics.js';

export async function timeMs(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** Each sample is the median of as many attempts as fit in `durationMs`. An attempt gives its own time. */
export async function medianRunner(
  durationMs: number,
  warmUps: number,
  attempt: () => Promise<number>,
): Promise<Runner> {
  async function sample(): Promise<Sample> {
    const endMs = performance.now() + durationMs;
    const times = [await attempt()];
    while (performance.now() < endMs) times.push(await attempt());
    return { count: 1, ms: median(times) };
  }
  for (let done = 0; done < warmUps; done++) await sample();
  return { sample };
}

/** From `new Worker` to the first message of the module at `url`. */
export function workerStart(name: string, url = packageFile('dist/bench/harness/bare-worker.js')): Entrant {
  async function attempt(): Promise<number> {
    const startMs = performance.now();
    const worker = new Worker(url);
    await once(worker, 'message');
    const ms = performance.now() - startMs;
    await worker.terminate();
    return ms;
  }
  return { name, start: ({ durationMs }) => medianRunner(durationMs, 1, attempt) };
}
