// Exercise "philosophers". A right answer.
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = (seats) => ({
  forks: Array.from({ length: seats }, () => new Mutex()),
  chairs: new Semaphore({ permits: seats - 1 }),
});

export function dine({ forks, chairs }, seat, eat) {
  chairs.withPermit(() => forks[seat].withLock(() => forks[(seat + 1) % forks.length].withLock(eat)));
}
