import type { Value, View } from '../baton/intercept.js';
import { invalidOption } from '../errors.js';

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

/** @internal What the explorer does in place of a plain access. */
export interface Tracker {
  read(view: View, index: number): Value;
  write(view: View, index: number, value: Value): void;
}

// Registered symbols, so that tracking works even if the scenario imports another copy of this package.
const TRACKER = Symbol.for('chestlock.explore.tracker');
const UNTRACKED = Symbol.for('chestlock.explore.untracked');
const globals = globalThis as { [TRACKER]?: Tracker };

/**
 * Wraps a typed array on shared memory so that the explorer sees each plain read and write of it. Two accesses to one
 * byte, one of them a write, that nothing orders then fail the search as a `race`. Call it in `setup` or in a thread.
 * Outside the explorer the wrapper reads and writes the array and does nothing else.
 */
export function tracked<T extends TypedArray>(array: T): T {
  if (untracked(array)) return array;
  if (!ArrayBuffer.isView(array) || array instanceof DataView || !(array.buffer instanceof SharedArrayBuffer)) {
    throw invalidOption('the argument of tracked()', 'a typed array on a SharedArrayBuffer', array);
  }
  return new Proxy(array as unknown as View, HANDLER) as unknown as T;
}

/** @internal The array behind a tracked one, or `undefined` for any other value. */
export function untracked(value: unknown): View | undefined {
  return (value as { [UNTRACKED]?: View } | null | undefined)?.[UNTRACKED];
}

/** @internal */
export function installTracker(tracker: Tracker): void {
  globals[TRACKER] = tracker;
}

function indexIn(view: View, key: string | symbol): number | undefined {
  const index = typeof key === 'string' ? Number(key) : Number.NaN;
  return view[index] === undefined || key === '' ? undefined : index;
}

const HANDLER: ProxyHandler<View> = {
  get(view, key) {
    const index = indexIn(view, key);
    if (index !== undefined) return globals[TRACKER] ? globals[TRACKER].read(view, index) : view[index];
    if (key === UNTRACKED) return view;
    const member: unknown = Reflect.get(view, key);
    if (typeof member !== 'function' || !Object.hasOwn(TYPED_ARRAY_METHODS, key) || key === 'constructor')
      return member;
    return METHODS[key] ?? (Array.prototype as unknown as Methods)[key];
  },

  set(view, key, value: Value) {
    const index = indexIn(view, key);
    if (index === undefined || !globals[TRACKER]) return Reflect.set(view, key, value);
    globals[TRACKER].write(view, index, value);
    return true;
  },
};

type Methods = Record<string | symbol, (this: Int32Array, ...rest: never[]) => unknown>;

const TYPED_ARRAY_METHODS = Object.getPrototypeOf(Int32Array.prototype) as Methods;

/** An untracked copy of the same type, read element by element. */
function copyOf(array: Int32Array): Int32Array {
  return (array.constructor as Int32ArrayConstructor).from(array);
}

/** A typed array's own methods refuse a proxy. Those of `Array` serve instead, except for these. */
const METHODS: Methods = {
  subarray(begin?: number, end?: number) {
    return tracked((untracked(this) as unknown as Int32Array).subarray(begin, end));
  },
  slice(begin?: number, end?: number) {
    return copyOf(this.subarray(begin, end));
  },
  set(source: ArrayLike<number>, offset = 0) {
    if (offset < 0 || offset + source.length > this.length) throw new RangeError('offset is out of bounds');
    Array.from(source).forEach((value, index) => {
      this[offset + index] = value;
    });
  },
  sort(compare?: (a: number, b: number) => number) {
    this.set(copyOf(this).sort(compare));
    return this;
  },
};
for (const name of ['map', 'filter', 'toSorted', 'toReversed', 'with', 'toString']) {
  METHODS[name] = function (...rest) {
    return TYPED_ARRAY_METHODS[name]?.apply(copyOf(this), rest);
  };
}
