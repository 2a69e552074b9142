// Exercise "trade". Fails with: already holds
import { Mutex } from 'chestlock/sync';

export const setup = (people) => ({ purses: Array.from({ length: people }, () => new Mutex()) });

export function trade({ purses }, buyer, seller, canAfford, settle) {
  const [first, second] = [purses[Math.min(buyer, seller)], purses[Math.max(buyer, seller)]];
  first.lock();
  second.lock();
  if (!canAfford()) return;
  settle();
  second.unlock();
  first.unlock();
}
