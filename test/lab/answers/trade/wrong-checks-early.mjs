// Exercise "trade". Fails with: with a coin that they didn't have
import { lockAll, Mutex } from 'chestlock/sync';

export const setup = (people) => ({ purses: Array.from({ length: people }, () => new Mutex()) });

export function trade({ purses }, buyer, seller, canAfford, settle) {
  if (!canAfford()) return;
  const both = lockAll([purses[buyer], purses[seller]]);
  settle();
  both.release();
}
