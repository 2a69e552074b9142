// Exercise "reading-room". Fails with: LockError
import { Mutex } from 'chestlock/sync';

export const setup = () => ({
  door: new Mutex(),
  empty: new Mutex(),
  readers: new Int32Array(new SharedArrayBuffer(4)),
});

export function read({ door, empty, readers }, lookAtChart) {
  door.withLock(() => {
    if (++readers[0] === 1) empty.lock();
  });
  lookAtChart();
  door.withLock(() => {
    if (--readers[0] === 0) empty.unlock();
  });
}

export function write({ empty }, redrawChart) {
  empty.withLock(redrawChart);
}
