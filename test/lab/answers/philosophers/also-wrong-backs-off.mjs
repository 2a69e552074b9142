// Exercise "philosophers". Fails with: it is a livelock:
import { Mutex } from 'chestlock/sync';

export const setup = (seats) => ({ forks: Array.from({ length: seats }, () => new Mutex()) });

export function dine({ forks }, seat, eat) {
  const [first, second] = [seat, (seat + 1) % forks.length];
  forks[first].lock();
  while (!forks[second].tryLock()) {
    forks[first].unlock();
    forks[first].lock();
  }
  eat();
  forks[second].unlock();
  forks[first].unlock();
}
