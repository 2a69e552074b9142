// From a game's `lock` setting to its locks.
import { InputError } from '../../errors.js';
import type { LockDefinition } from '../../sync/index.js';
import { bundledLockUrl, isBundledLock } from '../../threads/index.js';
import type { GameHandle } from '../players/group-task.js';
import { loadLock } from '../players/user-modules.js';
import { type Layout, registryLock } from '../world/memory/layout.js';
import { createLocks, LOCK_MODES, type LockMode } from '../world/memory/locks.js';
import { UserLocks } from '../world/memory/user-locks.js';
import type { Settings } from './options.js';
import { groupCount } from './settings.js';

/** Loads a game's lock, unless it is built in. Throws `ERR_LIMIT` if the game has more threads than the lock allows. */
export async function loadGameLock(
  settings: Settings,
): Promise<{ href: string; definition: LockDefinition } | undefined> {
  const { lock, threads: robotThreads = 0 } = settings;
  if (LOCK_MODES.includes(lock as LockMode)) return undefined;
  const href = isBundledLock(lock) ? bundledLockUrl(lock) : lock;
  const definition = await loadLock(href);
  const { name, maxThreads = Number.POSITIVE_INFINITY } = definition;
  const threads = groupCount(settings);
  if (threads <= maxThreads) return { href, definition };

  const leftForRobots = maxThreads - (threads - robotThreads);
  const advice =
    leftForRobots > 0 ? `set threads to ${leftForRobots}, for the robots to share` : 'each human needs one';
  const limit = `the lock ${name ? `"${name}" ` : ''}allows at most ${maxThreads} threads`;
  throw new InputError('ERR_LIMIT', `${limit}, and this game has ${threads}: ${advice}`);
}

/** A lock for each place and person, and the registry's. */
export async function makeLocks(
  settings: Settings,
  layout: Layout,
): Promise<{ handle: GameHandle['locks']; dispose(): void }> {
  const count = registryLock(layout) + 1;
  const loaded = await loadGameLock(settings);
  if (loaded === undefined) return createLocks(settings.lock as LockMode, count, settings.backend);
  const memory = UserLocks.allocate(loaded.definition, count, groupCount(settings));
  return { handle: { mode: 'module', href: loaded.href, ...memory }, dispose: () => {} };
}
