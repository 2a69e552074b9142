import { Mutex, startProfile } from 'chestlock/sync';

/** Profiles one hold of a mutex, and one wait for it. */
export async function makeProfile() {
  const running = startProfile();
  const mutex = new Mutex({ name: 'ledger' });
  await mutex.lockAsync();
  const waiting = mutex.lockAsync();
  mutex.unlock();
  await waiting;
  mutex.unlock();
  return running.stop();
}
