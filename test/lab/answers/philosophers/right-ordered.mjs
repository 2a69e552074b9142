// Exercise "philosophers". A right answer.
import { Mutex } from 'chestlock/sync';

export const setup = (seats) => ({ forks: Array.from({ length: seats }, () => new Mutex()) });

export function dine({ forks }, seat, eat) {
  const [first, second] = [seat, (seat + 1) % forks.length].sort();
  forks[first].withLock(() => forks[second].withLock(eat));
}
