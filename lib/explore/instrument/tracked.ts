import { invalidOption } from '../../errors.js';

/** Every typed array. */
export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

// A registered symbol, so that another copy of this package agrees on which views are tracked.
const TRACKED_VIEWS = Symbol.for('chestlock.explore.trackedViews');
const globals = globalThis as { [TRACKED_VIEWS]?: WeakSet<object> };

/**
 * Returns another view of the same shared memory, of the same type. The explorer sees plain reads and writes without
 * it. Only replay strings of version 1, in which the accesses through such views were the steps, need it to stay.
 *
 * @example
 * const setup = () => ({ coins: tracked(new Int32Array(new SharedArrayBuffer(4))) });
 */
export function tracked<T extends TypedArray>(array: T): T {
  if (isTracked(array)) return array;
  if (!ArrayBuffer.isView(array) || array instanceof DataView || !(array.buffer instanceof SharedArrayBuffer)) {
    throw invalidOption('the argument of tracked()', 'a typed array on a SharedArrayBuffer', array);
  }
  return track(array.subarray(0) as T);
}

/** @internal Whether a value came from `tracked`, or is a part of one that did. */
export function isTracked(value: unknown): boolean {
  return globals[TRACKED_VIEWS]?.has(value as object) ?? false;
}

function track<T extends TypedArray>(view: T): T {
  globals[TRACKED_VIEWS] ??= new WeakSet();
  globals[TRACKED_VIEWS].add(view);
  const method = { value: subarray, writable: true, configurable: true };
  // A `Buffer`'s `slice` shares its memory too.
  return Object.defineProperties(
    view,
    Buffer.isBuffer(view) ? { subarray: method, slice: method } : { subarray: method },
  );
}

function subarray(this: TypedArray, begin?: number, end?: number): TypedArray {
  return track(Object.getPrototypeOf(this).subarray.call(this, begin, end));
}
