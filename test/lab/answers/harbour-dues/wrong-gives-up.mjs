// Exercise "harbour-dues". Fails with: without calling putCoinsIn()
import { Mutex } from 'chestlock/sync';

export const setup = (chests) => ({ locks: Array.from({ length: chests }, () => new Mutex()) });

export function pay({ locks }, chest, putCoinsIn) {
  if (!locks[chest].tryLock()) return;
  putCoinsIn();
  locks[chest].unlock();
}
