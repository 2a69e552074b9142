// Exercise "barrier". Fails with: when only
import { Semaphore } from 'chestlock/sync';

export const setup = (rowers) => ({
  rowers,
  turnstile: new Semaphore({ permits: 0 }),
  count: new Int32Array(new SharedArrayBuffer(4)),
});

export function waitForAll({ rowers, turnstile, count }) {
  if ((Atomics.add(count, 0, 1) + 1) % rowers === 0) turnstile.release(rowers);
  turnstile.acquire();
}
