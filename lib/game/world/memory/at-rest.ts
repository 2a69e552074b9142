import { isMainThread } from 'node:worker_threads';
import { ChestlockError } from '../../../errors.js';
import { holdersOf } from './holders.js';
import { Header, HolderWord } from './layout.js';
import { ThrownRefusal } from './refusal.js';
import type { Store } from './store.js';

/** How long the main thread, which may not sleep, keeps trying a busy lock. */
const PATIENCE_MS = 2000;

function persistently(lock: () => void): void {
  for (let deadline: number | undefined; ; ) {
    try {
      lock();
      return;
    } catch (thrown) {
      if (!isMainThread || !(thrown instanceof ThrownRefusal)) throw thrown;
      deadline ??= performance.now() + PATIENCE_MS;
      if (performance.now() > deadline) throw new ChestlockError('ERR_WORLD_BUSY', `${thrown.reason}, and stays so`);
    }
  }
}

/** Takes every lock, in order, and calls `look`: it sees the world between commands, whatever other threads do. */
export function atRest<Result>(store: Store, look: () => Result): Result {
  for (;;) {
    try {
      const { places, people } = holdersOf(store);
      for (const holder of [...places, ...people]) persistently(() => store.lock(store.read(holder + HolderWord.lock)));
      persistently(() => store.lockRegistry());
      // A place or person that was made meanwhile isn't locked, and can't be now without breaking the order.
      if (store.read(Header.places) === places.length && store.read(Header.people) === people.length) return look();
    } finally {
      store.commit();
      store.unlockTo(0);
    }
  }
}
