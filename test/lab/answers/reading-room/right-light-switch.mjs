// Exercise "reading-room". A right answer.
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = () => ({
  door: new Mutex(),
  empty: new Semaphore({ permits: 1 }),
  readers: new Int32Array(new SharedArrayBuffer(4)),
});

export function read({ door, empty, readers }, lookAtChart) {
  door.withLock(() => {
    if (++readers[0] === 1) empty.acquire();
  });
  lookAtChart();
  door.withLock(() => {
    if (--readers[0] === 0) empty.release();
  });
}

export function write({ empty }, redrawChart) {
  empty.withPermit(redrawChart);
}
