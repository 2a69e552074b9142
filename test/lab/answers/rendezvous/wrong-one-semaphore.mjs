// Exercise "rendezvous". Fails with: pushed the door before
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({ turned: new Semaphore({ permits: 0 }) });

export function marrow({ turned }, turnKey, pushDoor) {
  turnKey();
  turned.release();
  turned.acquire();
  pushDoor();
}

export const quill = marrow;
