// Exercise "bounded-buffer". Fails with: which was put first
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = (capacity) => ({
  lock: new Mutex(),
  room: new Semaphore({ permits: capacity }),
  barrels: new Semaphore({ permits: 0 }),
  rack: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  count: new Int32Array(new SharedArrayBuffer(4)),
});

export function put({ lock, room, barrels, rack, count }, barrel) {
  room.acquire();
  lock.withLock(() => (rack[count[0]++] = barrel));
  barrels.release();
}

export function take({ lock, room, barrels, rack, count }) {
  barrels.acquire();
  const barrel = lock.withLock(() => rack[--count[0]]);
  room.release();
  return barrel;
}
