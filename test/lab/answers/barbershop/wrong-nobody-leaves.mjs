// Exercise "barbershop". Fails with: no thread can go on
import { Semaphore } from 'chestlock/sync';

export const setup = (chairs) => ({
  chairs: new Semaphore({ permits: chairs }),
  waiting: new Semaphore({ permits: 0 }),
  called: new Semaphore({ permits: 0 }),
  done: new Semaphore({ permits: 0 }),
});

export function customer({ chairs, waiting, called, done }, getHaircut) {
  chairs.acquire();
  waiting.release();
  called.acquire();
  chairs.release();
  getHaircut();
  done.release();
  return true;
}

export function barber({ waiting, called, done }, cutHair) {
  waiting.acquire();
  called.release();
  cutHair();
  done.acquire();
}
