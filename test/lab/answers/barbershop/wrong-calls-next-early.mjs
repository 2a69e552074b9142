// Exercise "barbershop". Fails with: before the last one was over
import { Semaphore } from 'chestlock/sync';

export const setup = (chairs) => ({
  chairs: new Semaphore({ permits: chairs }),
  waiting: new Semaphore({ permits: 0 }),
  called: new Semaphore({ permits: 0 }),
});

export function customer({ chairs, waiting, called }, getHaircut) {
  if (!chairs.tryAcquire()) return false;
  waiting.release();
  called.acquire();
  chairs.release();
  getHaircut();
  return true;
}

export function barber({ waiting, called }, cutHair) {
  waiting.acquire();
  called.release();
  cutHair();
}
