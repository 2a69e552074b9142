// Exercise "once". Fails with: no lock or atomic operation orders
import { Mutex } from 'chestlock/sync';

export const setup = (doors) => ({
  locks: Array.from({ length: doors }, () => new Mutex()),
  keys: new Int32Array(new SharedArrayBuffer(4 * doors)),
});

export function keyFor({ locks, keys }, door, cutKey) {
  return (
    keys[door] ||
    locks[door].withLock(() => {
      if (keys[door] === 0) keys[door] = cutKey();
      return keys[door];
    })
  );
}
