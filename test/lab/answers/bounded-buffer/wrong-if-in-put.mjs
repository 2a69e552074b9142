// Exercise "bounded-buffer". Fails with: broke a rule
import { Condition, Mutex } from 'chestlock/sync';

export const setup = (capacity) => ({
  lock: new Mutex(),
  notFull: new Condition(),
  notEmpty: new Condition(),
  rack: new Int32Array(new SharedArrayBuffer(4 * capacity)),
  puts: new Int32Array(new SharedArrayBuffer(4)),
  takes: new Int32Array(new SharedArrayBuffer(4)),
});

export function put({ lock, notFull, notEmpty, rack, puts, takes }, barrel) {
  lock.lock();
  if (puts[0] - takes[0] === rack.length) notFull.wait(lock);
  rack[puts[0]++ % rack.length] = barrel;
  notEmpty.notifyOne();
  lock.unlock();
}

export function take({ lock, notFull, notEmpty, rack, puts, takes }) {
  lock.lock();
  while (puts[0] === takes[0]) notEmpty.wait(lock);
  const barrel = rack[takes[0]++ % rack.length];
  notFull.notifyOne();
  lock.unlock();
  return barrel;
}
