// From the words of `--lock` to the rows that they add.
import { basename } from 'node:path';
import { type AddedLock, userRowName } from '../../../bench/internal.js';
import { loadLock } from '../../game/internal.js';
import type { MutexPolicy } from '../../sync/index.js';
import { POLICIES } from '../../sync/internal.js';
import { bundledLockUrl, isBundledLock, lockUrl, namesFile } from '../../threads/index.js';

/** Splits `a,b`, unless that is the name of one module. */
export function splitLocks(text: string): string[] {
  return namesFile(text) || /^(data|file):/.test(text) ? [text] : text.split(',').map((word) => word.trim());
}

async function open(given: string): Promise<AddedLock> {
  if (POLICIES.includes(given as MutexPolicy) && !namesFile(given)) return { name: given, lock: given };
  const href = lockUrl(given, POLICIES);
  const { name, maxThreads } = await loadLock(href);
  const isBundled = isBundledLock(given) && href === bundledLockUrl(given);
  return { name: isBundled ? given : userRowName(name || basename(given)), lock: href, maxThreads };
}

/** Each lock once, in the order given. Where two modules share a name, as two drafts do, their paths tell them apart. */
export async function openAddedLocks(words: readonly string[]): Promise<AddedLock[]> {
  const opened: [given: string, AddedLock][] = [];
  for (const given of words) {
    const added = await open(given);
    if (!opened.some(([, { lock }]) => lock === added.lock)) opened.push([given, added]);
  }
  const isShared = (name: string): boolean => opened.filter(([, other]) => other.name === name).length > 1;
  return opened.map(([given, added]) => (isShared(added.name) ? { ...added, name: userRowName(given) } : added));
}
