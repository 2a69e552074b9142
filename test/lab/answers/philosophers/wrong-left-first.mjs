// Exercise "philosophers". Fails with: no thread can go on
import { Mutex } from 'chestlock/sync';

export const setup = (seats) => ({ forks: Array.from({ length: seats }, () => new Mutex()) });

export function dine({ forks }, seat, eat) {
  const [first, second] = [seat, (seat + 1) % forks.length];
  forks[first].withLock(() => forks[second].withLock(eat));
}
