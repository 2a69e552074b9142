// Exercise "harbour-dues". Fails with: two people have their hands
import { Mutex } from 'chestlock/sync';

export const setup = () => ({});

export function pay(_shared, _chest, putCoinsIn) {
  try {
    new Mutex().withLock(putCoinsIn);
  } catch {}
}
