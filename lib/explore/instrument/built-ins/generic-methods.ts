// Replaces the built-ins that take any object, and so may be given a typed array.
import { types } from 'node:util';
import { elementIndex, isShared, isSharedArray, watched } from '../shared-views.js';
import {
  apply,
  construct,
  type Native,
  type Replacement,
  replaceConstructor,
  replaceMethods,
  type Unchecked,
} from './replace.js';
import { reportRead } from './spans.js';
import { runOnWatcher } from './typed-array-methods.js';

const { getOwnPropertyDescriptor } = Object;
const { get, set } = Reflect;

/**
 * For each method of `Array`, one that reports what it does to a typed array. `Array.prototype` itself is left alone,
 * since the explorer's own speed depends on it. Rewritten code swaps the method in at `call`, `apply` and `bind`.
 */
const ARRAY_METHODS = new Map<unknown, Native>();

export function reportingVersion<T>(method: T): T {
  return (ARRAY_METHODS.get(method) as T | undefined) ?? method;
}

export function replaceGenericMethods(): void {
  for (const name of Object.getOwnPropertyNames(Array.prototype)) {
    const native = (Array.prototype as Unchecked)[name];
    if (typeof native !== 'function' || /^(constructor|concat|toString)$/.test(name)) continue;
    ARRAY_METHODS.set(native, function (...given) {
      return isSharedArray(this) ? runOnWatcher(name, this, given) : apply(native, this, given);
    });
  }
  replaceMethods(Object, ['values', 'entries'], (native, _, [object]) => native(watched(object)));
  replaceMethods(Object, ['assign'], (native, _, given) => {
    const result = apply(native, undefined, given.map(watched));
    return isSharedArray(given[0]) ? given[0] : result;
  });
  replaceMethods(Object, ['getOwnPropertyDescriptors'], (native, _, [object], name) => {
    if (isSharedArray(object)) reportRead(name, object);
    return native(object);
  });
  for (const owner of [Object, Reflect]) {
    replaceMethods(owner, ['getOwnPropertyDescriptor'], (native, _, [object, key]) => {
      if (namesElement(object, key)) get(watched(object), key);
      return native(object, key);
    });
    replaceMethods(owner, ['defineProperty'], (native, _, [object, key, property]) => {
      if (namesElement(object, key) && property?.value !== undefined) set(watched(object), key, property.value);
      return native(object, key, property);
    });
  }
  replaceMethods(Reflect, ['get'], (native, _, given) =>
    namesElement(given[0], given[1]) ? get(watched(given[0]), given[1]) : apply(native, undefined, given),
  );
  replaceMethods(Reflect, ['set'], (native, _, given) => {
    // The element that is written is the receiver's, which in a proxy's trap is the proxy of the target.
    const [target, key, value, receiver = target] = given;
    const written = types.isProxy(receiver) ? target : receiver;
    return namesElement(written, key) ? set(watched(written), key, value) : apply(native, undefined, given);
  });
  replaceMethods(Reflect, ['apply'], (native, _, [method, receiver, list]) =>
    native(reportingVersion(method), receiver, watched(list)),
  );
  replaceMethods(Reflect, ['construct'], (native, _, [target, list, ...rest]) =>
    native(target, watched(list), ...rest),
  );
  replaceMethods(JSON, ['stringify'], stringify);
  replaceConstructor(globalThis, 'Proxy', {
    construct: (native, [target, handler]) =>
      construct(native, [target, isSharedArray(target) && handler ? withReportingDefaults(handler) : handler]),
  });
}

function namesElement(object: unknown, key: unknown): boolean {
  return isSharedArray(object) && typeof key !== 'object' && elementIndex(object, key) >= 0;
}

/** A proxy with no trap for an access passes it to its target natively. */
function withReportingDefaults(handler: object): object {
  const defaults: Unchecked = { get: Reflect.get, set: Reflect.set };
  return new Proxy(handler, { get: (_, trap) => get(handler, trap)?.bind(handler) ?? defaults[trap] });
}

const stringify: Replacement = (native, _, [value, replacer, space], name) => {
  if (Array.isArray(replacer)) {
    const listsElements = replacer.some((key) => /^\d+$/.test(String(key)));
    return listsElements ? readsDeeply(native, JSON, [value, replacer, space], name) : native(value, replacer, space);
  }
  return native(
    value,
    function (this: unknown, key: string, found: unknown) {
      const result = typeof replacer === 'function' ? apply(replacer, this, [key, found]) : found;
      if (isSharedArray(result)) reportRead(name, result);
      return result;
    },
    space,
  );
};

/** For a function that reads all the shared memory in its arguments, however deep. It runs no getter to find it. */
export const readsDeeply: Replacement = (native, receiver, given, name) => {
  const found = new Set<unknown>(given);
  for (const value of found) {
    if (typeof value !== 'object' || value === null || types.isProxy(value)) continue;
    if (isShared(value)) reportRead(name, value);
    else if (types.isMap(value) || types.isSet(value)) for (const entry of value) found.add(entry);
    else if (!ArrayBuffer.isView(value)) {
      for (const key of Object.keys(value)) found.add(getOwnPropertyDescriptor(value, key)?.value);
    }
  }
  return apply(native, receiver, given);
};
