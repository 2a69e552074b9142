// Exercise "bounded-buffer". A right answer.
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = (capacity) => ({
  lock: new Mutex(),
  room: new Semaphore({ permits: capacity }),
  barrels: new Semaphore({ permits: 0 }),
  rack: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  puts: new Int32Array(new SharedArrayBuffer(4)),
  takes: new Int32Array(new SharedArrayBuffer(4)),
});

export function put({ lock, room, barrels, rack, puts }, barrel) {
  room.acquire();
  lock.withLock(() => (rack[puts[0]++ % rack.length] = barrel));
  barrels.release();
}

export function take({ lock, room, barrels, rack, takes }) {
  barrels.acquire();
  const barrel = lock.withLock(() => rack[takes[0]++ % rack.length]);
  room.release();
  return barrel;
}
