// How a thread connects to a game's world.
import { loadLock, loadRules } from '../threads/user-modules.js';
import { connect, type Engine } from '../world/engine.js';
import { openLocks, type WorldLocks } from '../world/locks.js';
import { Store } from '../world/store.js';
import { UserLocks } from '../world/user-locks.js';
import { Activity, type SeatRecord } from './seat-record.js';
import type { GameHandle } from './seat-task.js';
import { SeededLocks, type SeededSeat, SeededStore } from './seeded-play.js';

/** Opens a game's world locks, of whichever kind. */
export async function openGameLocks({ locks }: GameHandle): Promise<WorldLocks> {
  return locks.mode === 'module' ? new UserLocks(await loadLock(locks.href), locks.buffer) : openLocks(locks);
}

/** Connects a seat's thread, so that its waits show on its record. */
export async function connectSeat(
  game: GameHandle,
  record: SeatRecord,
  seeded: SeededSeat | undefined,
): Promise<Engine> {
  const plain = await openGameLocks(game);
  const locks = seeded === undefined ? plain : new SeededLocks(plain, seeded, game);
  const StoreClass = seeded !== undefined && game.locks.mode === 'none' ? SeededStore : Store;
  const engine = connect(game.world, locks, await loadRules(game.rules), StoreClass);
  if (engine.store instanceof SeededStore) engine.store.seat = seeded;
  engine.store.observer = {
    waitBegins: () => {
      record.activity = Activity.blocked;
    },
    waitEnds: () => {
      record.activity = Activity.running;
    },
  };
  return engine;
}
