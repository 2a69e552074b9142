// Exercise "trade". Fails with: no thread can go on
import { Mutex } from 'chestlock/sync';

export const setup = (people) => ({ purses: Array.from({ length: people }, () => new Mutex()) });

export function trade({ purses }, buyer, seller, canAfford, settle) {
  const [first, second] = [purses[buyer], purses[seller]];
  first.lock();
  second.lock();
  if (canAfford()) settle();
  second.unlock();
  first.unlock();
}
