// One of a ring of threads that do nothing but wake the next and go to sleep.
import { parentPort, workerData } from 'node:worker_threads';

export interface RingData {
  /** A bell for each thread, `stride` words apart. Each holds the number of the last hand-over to its thread. */
  readonly bells: Int32Array;
  readonly stride: number;
  readonly seat: number;
}

const { bells, stride, seat } = workerData as RingData;
const own = seat * stride;
const next = (own + stride) % bells.length;
parentPort?.postMessage('ready');
for (let heard = 0; ; ) {
  Atomics.wait(bells, own, heard);
  heard = Atomics.load(bells, own);
  Atomics.store(bells, next, heard + 1);
  Atomics.notify(bells, next);
}
