// Exercise "rendezvous". A right answer.
import { Semaphore } from 'chestlock/sync';

export const setup = () => ({
  marrowTurned: new Semaphore({ permits: 0 }),
  quillTurned: new Semaphore({ permits: 0 }),
});

export function marrow({ marrowTurned, quillTurned }, turnKey, pushDoor) {
  turnKey();
  marrowTurned.release();
  quillTurned.acquire();
  pushDoor();
}

export function quill({ marrowTurned, quillTurned }, turnKey, pushDoor) {
  turnKey();
  quillTurned.release();
  marrowTurned.acquire();
  pushDoor();
}
