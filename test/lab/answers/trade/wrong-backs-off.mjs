// Exercise "trade". Fails with: it is a livelock:
import { Mutex } from 'chestlock/sync';

export const setup = (people) => ({ purses: Array.from({ length: people }, () => new Mutex()) });

export function trade({ purses }, buyer, seller, canAfford, settle) {
  for (let isDone = false; !isDone; ) {
    isDone = purses[buyer].withLock(() => {
      if (!purses[seller].tryLock()) return false;
      if (canAfford()) settle();
      purses[seller].unlock();
      return true;
    });
  }
}
