// Exercise "recovery". Fails with: LockError
import { Mutex } from 'chestlock/sync';

export const setup = () => ({ lock: new Mutex() });

export function move({ lock }, chests, from, to, coins) {
  lock.withLock(() => {
    chests[from] -= coins;
    chests[to] += coins;
  });
}

export const audit = ({ lock }, _chests, count) => lock.withLock(count);
