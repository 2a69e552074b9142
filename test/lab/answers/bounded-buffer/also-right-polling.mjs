// Exercise "bounded-buffer". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = (capacity) => ({
  lock: new Mutex(),
  rack: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  puts: new Int32Array(new SharedArrayBuffer(4)),
  takes: new Int32Array(new SharedArrayBuffer(4)),
});

export function put({ lock, rack, puts, takes }, barrel) {
  lock.lock();
  while (puts[0] - takes[0] === rack.length) {
    lock.unlock();
    lock.lock();
  }
  rack[puts[0]++ % rack.length] = barrel;
  lock.unlock();
}

export function take({ lock, rack, puts, takes }) {
  for (;;) {
    const barrel = lock.withLock(() => puts[0] > takes[0] && rack[takes[0]++ % rack.length]);
    if (barrel) return barrel;
  }
}
