// Exercise "once". Fails with: nothing reached
import { Mutex } from 'chestlock/sync';

export const setup = (doors) => ({ lock: new Mutex(), keys: new Int32Array(new SharedArrayBuffer(4 * doors)) });

export function keyFor({ lock, keys }, door, cutKey) {
  return lock.withLock(() => {
    if (keys[door] === 0) keys[door] = cutKey();
    return keys[door];
  });
}
