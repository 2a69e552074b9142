// A robot takes three locks in a move, and calling a `LockTable` for them would cost it a tenth of its speed. So its
// actions spell out the table's fast path, and call the table only when that fails:
//
//   if (address < 0 || switches[PROFILING] !== 0 || swap(address, 0, SELF) !== 0) lock(index);
//   if (address < 0 || switches[PROFILING] !== 0 || swap(address, SELF, 0) !== SELF) unlock(index);
import { TABLE_FAST_PATH } from '../../../sync/internal.js';
import type { WorldLocks } from './locks.js';

// V8 folds the constants of a bundled chunk into its code, but loads and checks whatever another chunk exports.
export const { swap, SELF, switches, SWITCH: PROFILING, LOCK_BYTES } = TABLE_FAST_PATH;

/** A lock's address for the fast path, or -1. */
export function lockAddress({ address = -1 }: WorldLocks, index: number): number {
  return address < 0 ? -1 : address + index * LOCK_BYTES;
}
