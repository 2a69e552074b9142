// What tells one sweep from another. It must be the same on every machine, so it holds no path and no count of cores.

import { InputError } from '../../errors.js';
import { readManifest } from '../../package-files.js';
import type { Settings } from '../scheduler/options.js';
import { digest, ID_LENGTH } from './game.js';

/**
 * A sweep may go on under any release that would play the same games. Under `turns` only the rules, the robots and the
 * generator decide those, and this is the release that last changed one of them: test/formats/sweep.test.js fails
 * when it has to be raised. Under the other schedules every step of the locks has a say, so each release stands alone.
 */
const TURNS_PLAY_ALIKE_SINCE = '0.1.0';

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

/** The id of the sweep that these facts describe. */
export function identify(schedule: Settings['schedule'], facts: object): string {
  const version = schedule === 'turns' ? TURNS_PLAY_ALIKE_SINCE : readManifest().version;
  try {
    return digest('s', JSON.stringify([version, facts], spellOut), ID_LENGTH);
  } catch (cause) {
    throw new InputError('ERR_INVALID_OPTION', "in a sweep, a strategy's data can't contain itself", { cause });
  }
}
