// Exercise "rendezvous". A right answer.
import { Condition, Mutex } from 'chestlock/sync';

export const setup = () => ({
  lock: new Mutex(),
  changed: new Condition(),
  turned: new Int32Array(new SharedArrayBuffer(4)),
});

export function marrow({ lock, changed, turned }, turnKey, pushDoor) {
  turnKey();
  lock.lock();
  turned[0]++;
  changed.notifyAll();
  while (turned[0] < 2) changed.wait(lock);
  lock.unlock();
  pushDoor();
}

export const quill = marrow;
