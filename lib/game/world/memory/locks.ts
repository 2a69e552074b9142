import type { Backend, MutexPolicy } from '../../../sync/index.js';
import { LockTable, type LockTableHandle, POLICIES } from '../../../sync/internal.js';

/** The locks of one world, by index, as one thread sees them. `LockTable` is the usual kind, and says what each does. */
export interface WorldLocks {
  /** The first lock's address for the fast path, if they have one: see fast-locks.ts. */
  readonly address?: number;
  nameOf: (index: number) => string;
  onDeadOwner: (owner: number) => void;
  holderOf(index: number): number;
  tryLock(index: number): boolean;
  lock(index: number): void;
  lockFor(index: number, timeoutMs: number): boolean;
  unlock(index: number): void;
  releaseAllOf(owner: number): void;
}

/** How a world is locked: a mutex of this policy for each place and person, one `global` mutex, or `none` at all. */
export type LockMode = MutexPolicy | 'global' | 'none';

export const LOCK_MODES: readonly LockMode[] = [...POLICIES, 'global', 'none'];

/** What another thread needs to open the same locks. */
export type LocksHandle =
  { readonly mode: 'none' } | { readonly mode: 'each' | 'global'; readonly table: LockTableHandle };

/** Locks that keep nobody out. */
export class NoLocks implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};

  holderOf(): number {
    return 0;
  }

  tryLock(): boolean {
    return true;
  }

  lock(): void {}

  lockFor(): boolean {
    return true;
  }

  unlock(): void {}

  releaseAllOf(): void {}
}

/** One mutex that stands for every lock. A thread holds it for as long as it holds any of them. */
class GlobalLock implements WorldLocks {
  nameOf: (index: number) => string = String;
  onDeadOwner: (owner: number) => void = () => {};
  readonly #table: LockTable;
  #depth = 0;

  constructor(table: LockTable) {
    this.#table = table;
    table.nameOf = () => 'the world';
    table.onDeadOwner = (owner) => this.onDeadOwner(owner);
  }

  holderOf(): number {
    return this.#table.holderOf(0);
  }

  tryLock(): boolean {
    return this.#entered(this.#depth > 0 || this.#table.tryLock(0));
  }

  lock(): void {
    if (this.#depth === 0) this.#table.lock(0);
    this.#depth++;
  }

  lockFor(_index: number, timeoutMs: number): boolean {
    return this.#entered(this.#depth > 0 || this.#table.lockFor(0, timeoutMs));
  }

  unlock(): void {
    if (--this.#depth === 0) this.#table.unlock(0);
  }

  releaseAllOf(owner: number): void {
    this.#table.releaseAllOf(owner);
  }

  #entered(acquired: boolean): boolean {
    if (acquired) this.#depth++;
    return acquired;
  }
}

/** New locks, and the way to return their memory once no thread uses them. */
export interface MadeLocks {
  readonly handle: LocksHandle;
  dispose(): void;
}

export function createLocks(mode: LockMode, count: number, backend: Backend | undefined): MadeLocks {
  if (mode === 'none') return { handle: { mode }, dispose: () => {} };
  const isGlobal = mode === 'global';
  const table = LockTable.create(isGlobal ? 1 : count, { policy: isGlobal ? 'adaptive' : mode, backend });
  return { handle: { mode: isGlobal ? 'global' : 'each', table: table.handle }, dispose: () => table.dispose() };
}

export function openLocks(handle: LocksHandle): WorldLocks {
  if (handle.mode === 'none') return new NoLocks();
  const table = LockTable.from(handle.table);
  return handle.mode === 'global' ? new GlobalLock(table) : table;
}
