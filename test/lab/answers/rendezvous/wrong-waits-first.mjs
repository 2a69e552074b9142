// Exercise "rendezvous". Fails with: no thread can go on
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({
  marrowTurned: new Semaphore({ permits: 0 }),
  quillTurned: new Semaphore({ permits: 0 }),
});

export function marrow({ marrowTurned, quillTurned }, turnKey, pushDoor) {
  turnKey();
  quillTurned.acquire();
  marrowTurned.release();
  pushDoor();
}

export function quill({ marrowTurned, quillTurned }, turnKey, pushDoor) {
  turnKey();
  marrowTurned.acquire();
  quillTurned.release();
  pushDoor();
}
