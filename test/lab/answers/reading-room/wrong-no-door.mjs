// Exercise "reading-room". Fails with: came in while
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({
  empty: new Semaphore({ permits: 1 }),
  readers: new Int32Array(new SharedArrayBuffer(4)),
});

export function read({ empty, readers }, lookAtChart) {
  if (Atomics.add(readers, 0, 1) === 0) empty.acquire();
  lookAtChart();
  if (Atomics.sub(readers, 0, 1) === 1) empty.release();
}

export const write = ({ empty }, redrawChart) => empty.withPermit(redrawChart);
