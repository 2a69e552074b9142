// The locks in examples/locks/, which are taken by name wherever a lock's module is.
import { pathToFileURL } from 'node:url';
import { packageFile } from '../package-files.js';
import { isFile, type ModuleLocation, moduleUrl, nameOrModule } from './load-module.js';

/** A lock that comes with the package as a `defineLock` module, in `examples/locks/`. */
export type BundledLock = 'tas' | 'ttas' | 'ticket' | 'clh' | 'mcs' | 'peterson' | 'bakery' | 'three-state';

export const BUNDLED_LOCKS: readonly BundledLock[] = [
  'tas',
  'ttas',
  'ticket',
  'clh',
  'mcs',
  'peterson',
  'bakery',
  'three-state',
];

export function isBundledLock(name: unknown): name is BundledLock {
  return BUNDLED_LOCKS.includes(name as BundledLock);
}

export function bundledLockUrl(name: BundledLock): string {
  return packageFile(`examples/locks/${name}.js`).href;
}

/** Whether the working directory has a file at this path. */
export function namesFile(path: string): boolean {
  return path !== '' && isFile(pathToFileURL(path).href);
}

/**
 * The URL of a lock's module, where a bare word may also be a file's name: such a file comes before a bundled lock.
 * `otherNames` are what else the caller would have taken, for the error.
 */
export function lockUrl(location: ModuleLocation, otherNames: readonly string[] = []): string {
  if (typeof location !== 'string' || namesFile(location)) return moduleUrl('lock', location);
  const lock = nameOrModule('lock', location, [...otherNames, ...BUNDLED_LOCKS]);
  return isBundledLock(lock) ? bundledLockUrl(lock) : lock;
}
