// Exercise "barrier". A right answer.
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = (rowers) => ({
  rowers,
  lock: new Mutex(),
  first: new Semaphore({ permits: 0 }),
  second: new Semaphore({ permits: 0 }),
  count: new Int32Array(new SharedArrayBuffer(4)),
});

export function waitForAll({ rowers, lock, first, second, count }) {
  lock.withLock(() => ++count[0] === rowers && first.release(rowers));
  first.acquire();
  lock.withLock(() => --count[0] === 0 && second.release(rowers));
  second.acquire();
}
