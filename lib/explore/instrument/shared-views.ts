// Tells views of shared memory from other values, and reports accesses to their elements.
import { types } from 'node:util';
import type { Value, View } from '../../runtime/internal.js';
import { observation } from './observer.js';

export const TYPED_ARRAY_PROTOTYPE: object = Object.getPrototypeOf(Int8Array.prototype);

// Taken before they are replaced.
const { get, set, apply } = Reflect;
const NativeProxy = Proxy;

/** A built-in getter of typed arrays as a function, which a subclass can't override. */
function getter<T>(key: PropertyKey): (view: unknown) => T {
  const native = Object.getOwnPropertyDescriptor(TYPED_ARRAY_PROTOTYPE, key)?.get as () => T;
  return (view) => apply(native, view, []);
}

/** `Int32Array` and the like, or `undefined` for what is no typed array. */
export const typeOf = getter<string | undefined>(Symbol.toStringTag);
export const lengthOf = getter<number>('length');
const bufferOf = getter<ArrayBufferLike>('buffer');

export function isSharedBuffer(value: unknown): value is SharedArrayBuffer {
  return typeof value === 'object' && !(value instanceof ArrayBuffer) && types.isSharedArrayBuffer(value);
}

/** Whether a value is a typed array, which may be a `Buffer`, on shared memory. */
export function isSharedArray(value: unknown): value is View {
  return ArrayBuffer.isView(value) && typeOf(value) !== undefined && isSharedBuffer(bufferOf(value));
}

/** Whether a value is shared memory, or any view of it. */
export function isShared(value: unknown): value is ArrayBufferView | SharedArrayBuffer {
  return isSharedBuffer(ArrayBuffer.isView(value) ? value.buffer : value);
}

/** The index of the element that a property key names, or -1. */
export function elementIndex(view: View, key: unknown): number {
  if (typeof key === 'symbol') return -1;
  const index = Number(key);
  return Number.isInteger(index) && index >= 0 && index < lengthOf(view) && `${index}` === `${key}` ? index : -1;
}

const BIGINT = new BigInt64Array(1);

/** Converts a value as a write to the array would, with the same errors. */
export function toElement(view: View, value: unknown): Value {
  if (!typeOf(view)?.startsWith('Big')) return +(value as number);
  if (typeof value === 'bigint') return value;
  BIGINT[0] = value as bigint;
  return BIGINT[0];
}

/**
 * Makes a function that, while there is an observer, gives a typed array on shared memory as its watcher: a proxy that
 * reports each access to an element. Any other value comes back as it is. A watcher is no typed array, so it must never
 * reach a user's code.
 */
export function createWatch(afterWrite?: () => void): <T>(value: T) => T {
  const watchers = new WeakMap<View, View>();
  const handler: ProxyHandler<View> = {
    get(view, key) {
      const index = elementIndex(view, key);
      return index >= 0 && observation.observer ? observation.observer.read(view, index) : get(view, key);
    },
    set(view, key, value) {
      const index = elementIndex(view, key);
      if (index < 0 || !observation.observer) return set(view, key, value);
      observation.observer.write(view, index, toElement(view, value));
      afterWrite?.();
      return true;
    },
  };
  return <T>(value: T): T => {
    if (observation.observer === undefined || !isSharedArray(value)) return value;
    if (!watchers.has(value)) watchers.set(value, new NativeProxy(value, handler));
    return watchers.get(value) as T;
  };
}

export const watched = createWatch();
