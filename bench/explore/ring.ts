// One of a ring of threads that do nothing but wake the next and go to sleep.
import { parentPort, workerData } from 'node:worker_threads';

export interface RingData {
  /** A wake-up counter for each thread, `stride` words apart. Each holds the number of the last hand-over to its thread. */
  readonly counters: Int32Array;
  readonly stride: number;
  readonly threadIndex: number;
}

const { counters, stride, threadIndex } = workerData as RingData;
const own = threadIndex * stride;
const next = (own + stride) % counters.length;
parentPort?.postMessage('ready');
for (let heard = 0; ; ) {
  Atomics.wait(counters, own, heard);
  heard = Atomics.load(counters, own);
  Atomics.store(counters, next, heard + 1);
  Atomics.notify(counters, next);
}
