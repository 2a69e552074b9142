// Exercise "async-limit". A right answer.
import { Semaphore } from 'chestlock/sync';

export function createBoatHire(boats) {
  const free = new Semaphore({ permits: boats });
  return (trip) => free.withPermitAsync(trip);
}
