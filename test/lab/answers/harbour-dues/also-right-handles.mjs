// Exercise "harbour-dues". A right answer.
import { Semaphore } from 'chestlock/sync';

export const setup = (chests) => ({
  world: new Map(Array.from({ length: chests }, (_, at) => [at, new Semaphore({ permits: 1 }).handle])),
});

export const pay = ({ world }, chest, putCoinsIn) => Semaphore.from(world.get(chest)).withPermit(putCoinsIn);
