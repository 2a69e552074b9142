// How fast the explorer searches, beside how fast this machine can hand a turn from one sleeping thread to another.

import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { resolveOptions, WorkerGroup } from '../../lib/explore/internal.js';
import { packageFile } from '../../lib/package-files.js';
import type { RingData } from './ring.js';

/** As many as the explorer uses for the scenario: three threads and the executor. */
const RING_THREADS = 4;
/** A cache line. */
const STRIDE_WORDS = 16;
/** Enough for the compiler to settle, and to tell how many schedules will fill the time. */
const WARM_UP_SCHEDULES = 3_000;

export interface ExplorerSpeed {
  /** With the default search, on three threads that increment a counter. Starting the workers is not timed. */
  readonly schedulesPerSecond: number;
  readonly handOversPerSchedule: number;
  /** Round a ring of threads that do nothing else, by `Atomics.notify` and `Atomics.wait`. */
  readonly bareHandOversPerSecond: number;
}

/** Runs each of the two measurements for about `durationMs`. */
export async function measureExplorer({ durationMs }: { readonly durationMs: number }): Promise<ExplorerSpeed> {
  const search = await measureSearch(durationMs);
  return { ...search, bareHandOversPerSecond: await measureRing(durationMs) };
}

async function measureSearch(
  durationMs: number,
): Promise<Pick<ExplorerSpeed, 'schedulesPerSecond' | 'handOversPerSchedule'>> {
  const workers = new WorkerGroup({ role: 'scenario', href: packageFile('dist/bench/explore/scenario.js').href });
  async function search(maxSchedules: number): Promise<{ schedules: number; perMs: number }> {
    const startMs = performance.now();
    const outcome = await workers.search(resolveOptions({ maxSchedules }));
    if (outcome.status === 'failed') throw new Error(`the benchmark's scenario failed: ${outcome.failure.message}`);
    return { schedules: outcome.schedules, perMs: outcome.schedules / (performance.now() - startMs) };
  }
  try {
    await search(1);
    const warmUp = await search(WARM_UP_SCHEDULES);
    const { schedules, perMs } = await search(Math.ceil(warmUp.perMs * durationMs));
    return { schedulesPerSecond: perMs * 1000, handOversPerSchedule: workers.handOvers / schedules };
  } finally {
    await workers.close();
  }
}

async function measureRing(durationMs: number): Promise<number> {
  const counters = new Int32Array(new SharedArrayBuffer(RING_THREADS * STRIDE_WORDS * Int32Array.BYTES_PER_ELEMENT));
  const workers = Array.from({ length: RING_THREADS }, (_, threadIndex) => {
    const workerData: RingData = { counters, stride: STRIDE_WORDS, threadIndex };
    return new Worker(packageFile('dist/bench/explore/ring.js'), { workerData });
  });
  try {
    await Promise.all(workers.map((worker) => once(worker, 'message')));
    const startMs = performance.now();
    Atomics.store(counters, 0, 1);
    Atomics.notify(counters, 0);
    await delay(durationMs);
    return (Atomics.load(counters, 0) * 1000) / (performance.now() - startMs);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
