import { tracked } from 'chestlock/explore';

/** Shared whole numbers, for `Atomics`. */
export function atomicCells(...values) {
  const cells = new Int32Array(new SharedArrayBuffer(values.length * Int32Array.BYTES_PER_ELEMENT));
  cells.set(values);
  return cells;
}

/** Shared whole numbers, for plain reads and writes under a lock. */
export function guardedCells(...values) {
  return tracked(atomicCells(...values));
}
