// Exercise "rendezvous". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ lock: new Mutex(), turned: new Int32Array(new SharedArrayBuffer(4)) });

export function marrow({ lock, turned }, turnKey, pushDoor) {
  turnKey();
  lock.withLock(() => turned[0]++);
  while (lock.withLock(() => turned[0] < 2));
  pushDoor();
}

export const quill = marrow;
