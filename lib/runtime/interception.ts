// Puts a model in the place of this thread's `Atomics`.
import { types } from 'node:util';

const { isSharedArrayBuffer } = types;

/** The methods of `Atomics` that read or write one element. */
export const ACCESSES = ['load', 'store', 'add', 'sub', 'and', 'or', 'xor', 'exchange', 'compareExchange'] as const;
export type Access = (typeof ACCESSES)[number];

export type Value = number | bigint;
export type WaitResult = 'ok' | 'not-equal' | 'timed-out';
/** What `Atomics.waitAsync` returns. */
export type AsyncWait =
  { async: false; value: 'not-equal' | 'timed-out' } | { async: true; value: Promise<'ok' | 'timed-out'> };

/** Any typed array that `Atomics` accepts. */
export interface View extends ArrayBufferView {
  readonly BYTES_PER_ELEMENT: number;
  readonly length: number;
  [index: number]: Value;
}

/** Does what the real method would, and nothing else. */
export type NativeAccess = (view: View, index: number, operand?: Value, replacement?: Value) => Value;

/** The real methods, which stay real while `Atomics` is intercepted. */
export const nativeAtomics: Atomics = Object.create(null, Object.getOwnPropertyDescriptors(Atomics));

/** The address of memory that the interceptor leaves alone. */
export const PASS_THROUGH = -1;

/** One element of shared memory. Two views of the same bytes give the same `address`. */
export interface Target {
  readonly view: View;
  readonly index: number;
  readonly address: number;
}

/** What stands in for `Atomics`. It sees only calls whose array and index the real method would accept. */
export interface Interceptor {
  /** The address of a view's first byte, or `PASS_THROUGH`. */
  locate(view: View): number;
  access(access: Access, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value;
  wait(target: Target, expected: Value, timeoutMs: number): WaitResult;
  waitAsync(target: Target, expected: Value, timeoutMs: number): AsyncWait;
  notify(target: Target, count: number): number;
}

type Method = (array: unknown, index: unknown, first?: unknown, second?: unknown) => unknown;

const INTEGER_ARRAY = /^(Big)?(Int|Uint)\d+Array$/;
/** The name of a typed array's class, also for one from another realm, and `undefined` for any other value. */
const typeOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)?.get as (
  this: unknown,
) => string | undefined;

/**
 * Replaces the methods of this thread's `Atomics`, and returns the function that puts them back. Arguments are
 * converted as the specification says, so whatever the real method would refuse throws the same class of error.
 */
export function interceptAtomics(interceptor: Interceptor): () => void {
  const methods = Atomics as unknown as Record<string, Method>;
  const replaced: Record<string, Method> = {};

  function replace(
    name: keyof Atomics & string,
    accepts: (view: unknown) => view is View,
    standIn: (target: Target, first: unknown, second: unknown) => unknown,
  ): void {
    const native = nativeAtomics[name] as Method;
    replaced[name] = methods[name] as Method;
    methods[name] = (view, position, first, second) => {
      if (!accepts(view)) return native(view, position, first, second);
      const index = toInteger(position);
      const start = index >= 0 && index < view.length ? interceptor.locate(view) : PASS_THROUGH;
      if (start === PASS_THROUGH) return native(view, index, first, second);
      return standIn({ view, index, address: start + index * view.BYTES_PER_ELEMENT }, first, second);
    };
  }

  for (const name of ACCESSES) {
    const native = nativeAtomics[name] as NativeAccess;
    replace(name, isIntegerArray, (target, a, b) => interceptor.access(name, native, target, a as Value, b as Value));
  }
  for (const name of ['wait', 'waitAsync'] as const) {
    replace(name, isWaitable, (target, expected, timeoutMs) =>
      interceptor[name](target, toElement(target.view, expected), toTimeout(timeoutMs)),
    );
  }
  replace('notify', isWaitable, (target, count) =>
    interceptor.notify(target, count === undefined ? Number.POSITIVE_INFINITY : Math.max(toInteger(count), 0)),
  );
  return () => void Object.assign(methods, replaced);
}

function isIntegerArray(view: unknown): view is View {
  const type = typeOf.call(view);
  return type === 'Int32Array' || INTEGER_ARRAY.test(type ?? '');
}

function isWaitable(view: unknown): view is View {
  const type = typeOf.call(view);
  return (type === 'Int32Array' || type === 'BigInt64Array') && isSharedArrayBuffer((view as View).buffer);
}

/** Unary plus, unlike `Number()`, throws on a bigint. */
function toInteger(value: unknown): number {
  return Math.trunc(+(value as number)) || 0;
}

function toElement(view: View, value: unknown): Value {
  return view.BYTES_PER_ELEMENT === 4 ? (value as number) | 0 : BigInt.asIntN(64, value as bigint);
}

function toTimeout(timeoutMs: unknown): number {
  const number = +(timeoutMs as number);
  return Number.isNaN(number) ? Number.POSITIVE_INFINITY : Math.max(number, 0);
}
