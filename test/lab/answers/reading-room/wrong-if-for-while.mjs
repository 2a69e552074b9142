// Exercise "reading-room". Fails with: came in while
import { Condition, Mutex } from 'chestlock/sync';

export const setup = () => ({
  lock: new Mutex(),
  empty: new Condition(),
  readers: new Int32Array(new SharedArrayBuffer(4)),
});

export function read({ lock, empty, readers }, lookAtChart) {
  lock.withLock(() => readers[0]++);
  lookAtChart();
  lock.withLock(() => --readers[0] === 0 && empty.notifyAll());
}

export function write({ lock, empty, readers }, redrawChart) {
  lock.withLock(() => {
    if (readers[0] > 0) empty.wait(lock);
    redrawChart();
  });
}
