// Exercise "barrier". Fails with: no thread can go on
import { Condition, Mutex } from 'chestlock/sync';

export const setup = (rowers) => ({
  rowers,
  lock: new Mutex(),
  all: new Condition(),
  count: new Int32Array(new SharedArrayBuffer(4)),
  stroke: new Int32Array(new SharedArrayBuffer(4)),
});

export function waitForAll({ rowers, lock, all, count, stroke }) {
  lock.lock();
  const mine = stroke[0];
  if (++count[0] === rowers) {
    count[0] = 0;
    stroke[0]++;
    all.notifyOne();
  }
  while (stroke[0] === mine) all.wait(lock);
  lock.unlock();
}
