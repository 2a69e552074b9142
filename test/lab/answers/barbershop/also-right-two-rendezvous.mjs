// Exercise "barbershop". A right answer.
import { Mutex, Semaphore } from 'chestlock/sync';

export const setup = (chairs) => ({
  chairs,
  lock: new Mutex(),
  inside: new Int32Array(new SharedArrayBuffer(4)),
  waiting: new Semaphore({ permits: 0 }),
  called: new Semaphore({ permits: 0 }),
  done: new Semaphore({ permits: 0 }),
  paid: new Semaphore({ permits: 0 }),
});

export function customer({ chairs, lock, inside, waiting, called, done, paid }, getHaircut) {
  if (!lock.withLock(() => inside[0] < chairs && ++inside[0])) return false;
  waiting.release();
  called.acquire();
  getHaircut();
  done.release();
  paid.acquire();
  lock.withLock(() => inside[0]--);
  return true;
}

export function barber({ waiting, called, done, paid }, cutHair) {
  waiting.acquire();
  called.release();
  cutHair();
  done.acquire();
  paid.release();
}
