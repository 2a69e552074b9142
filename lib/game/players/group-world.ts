// How a thread connects to a game's world.

import { connect, type Engine } from '../world/engine.js';
import { openLocks, type WorldLocks } from '../world/memory/locks.js';
import { UserLocks } from '../world/memory/user-locks.js';
import type { GroupContext } from './group-context.js';
import { Activity, NO_LOCK } from './group-record.js';
import type { GameHandle, GroupTask } from './group-task.js';
import { pointAtEachAccess, SeededLocks, type SeededPlay } from './seeded-play.js';
import { WaitTimer } from './steady-state.js';
import { loadLock, loadRules } from './user-modules.js';
import type { VirtualPlay } from './virtual-play.js';

/**
 * Opens a game's world locks, of whichever kind. A user's lock knows a thread by its `group`, so one that replaces a
 * dead thread has the same number. The main thread has no group.
 */
export async function openGameLocks({ locks }: GameHandle, group?: number): Promise<WorldLocks> {
  return locks.mode === 'module' ? new UserLocks(await loadLock(locks.href), locks, group) : openLocks(locks);
}

/** Connects a group's thread, so that its waits show on its record. */
export async function connectGroup(
  { game, group }: GroupTask,
  { board, group: record, time }: GroupContext,
  seeded: SeededPlay | undefined,
  virtual: VirtualPlay | undefined,
): Promise<Engine> {
  const plain = await openGameLocks(game, group);
  const locks = seeded === undefined ? (virtual?.watch(plain) ?? plain) : new SeededLocks(plain, seeded, game);
  const watch = seeded !== undefined && game.locks.mode === 'none' ? pointAtEachAccess(seeded) : undefined;
  const engine = connect(game.world, locks, await loadRules(game.rules), watch);
  // A wait costs no reading of the clock unless the game is profiled.
  const timer = game.recording && new WaitTimer(board, record, time);
  engine.store.observer = {
    waitBegins: (index) => {
      timer?.begin();
      record.awaitedLock = index;
      record.activity = Activity.blocked;
    },
    waitEnds: () => {
      timer?.end();
      record.awaitedLock = NO_LOCK;
      record.activity = Activity.running;
    },
  };
  return engine;
}
