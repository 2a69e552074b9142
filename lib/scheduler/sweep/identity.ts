// What tells one sweep from another. It must be the same on every machine, so it holds no path and no count of cores.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { InputError, toErrorData } from '../../errors.js';
import { invalidModule } from '../../threads/load-module.js';
import { digest, ID_LENGTH } from './game.js';

/** A built-in name as it is; for a module, its text, whichever line breaks a checkout gave it. */
export function sourceOf(role: string, nameOrUrl: string): string {
  if (!nameOrUrl.startsWith('file:')) return nameOrUrl;
  try {
    return readFileSync(new URL(nameOrUrl), 'utf8').replace(/^\ufeff|\r/g, '');
  } catch (error) {
    throw invalidModule(role, nameOrUrl, toErrorData(error).message);
  }
}

/** Sorts keys, and spells out the cloneable values that JSON would lose. */
function spellOut(_key: string, value: unknown): unknown {
  const isBeyondJson = typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  if (isBeyondJson || value instanceof RegExp) return [typeof value, String(value)];
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The id of the sweep that these facts describe. Another version of chestlock may play differently, so it counts too. */
export function identify(facts: object): string {
  const { version } = createRequire(import.meta.url)('../../../../package.json');
  try {
    return digest('s', JSON.stringify([version, facts], spellOut), ID_LENGTH);
  } catch (cause) {
    throw new InputError('ERR_INVALID_OPTION', "in a sweep, a strategy's data can't contain itself", { cause });
  }
}
