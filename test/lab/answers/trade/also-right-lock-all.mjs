// Exercise "trade". A right answer.
import { lockAll, Mutex } from 'chestlock/sync';

export const setup = (people) => ({ purses: Array.from({ length: people }, () => new Mutex()) });

export function trade({ purses }, buyer, seller, canAfford, settle) {
  const both = lockAll([purses[buyer], purses[seller]]);
  if (canAfford()) settle();
  both.release();
}
