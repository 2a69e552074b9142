// Exercise "reading-room". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ lock: new Mutex(), readers: new Int32Array(new SharedArrayBuffer(4)) });

export function read({ lock, readers }, lookAtChart) {
  lock.withLock(() => readers[0]++);
  lookAtChart();
  lock.withLock(() => readers[0]--);
}

export function write({ lock, readers }, redrawChart) {
  lock.lock();
  while (readers[0] > 0) {
    lock.unlock();
    lock.lock();
  }
  redrawChart();
  lock.unlock();
}
