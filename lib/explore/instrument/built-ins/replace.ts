// Replaces built-in functions with ones that look the same.
import { observation } from '../observer.js';

// biome-ignore lint/suspicious/noExplicitAny: a built-in takes whatever a scenario passes, and does its own checks.
export type Unchecked = any;
export type Native = (this: Unchecked, ...given: Unchecked[]) => Unchecked;
export type Replacement = (native: Native, receiver: Unchecked, given: Unchecked[], name: string) => unknown;

/** Taken before they are replaced. */
export const { apply, construct } = Reflect;
const { defineProperty, defineProperties, getOwnPropertyDescriptors } = Object;
const NativeProxy = Proxy;

/** The built-in behind each replacement. */
export const natives = new WeakMap<object, Native>();

/** Replaces those of the named methods that this version of Node has. Without an observer, calls go straight through. */
export function replaceMethods(owner: Unchecked, names: Iterable<string>, replacement: Replacement): void {
  for (const name of names) {
    const native: Native = owner[name];
    if (typeof native !== 'function') continue;
    const { method } = {
      method(this: unknown, ...given: unknown[]): unknown {
        return observation.observer ? replacement(native, this, given, name) : apply(native, this, given);
      },
    };
    const { prototype, arguments: _, caller, ...properties } = getOwnPropertyDescriptors(native);
    natives.set(defineProperties(method, properties), native);
    defineProperty(owner, name, { value: method, writable: true, configurable: true });
  }
}

/** Replaces a class with a proxy of it, which its instances then name as their constructor. */
export function replaceConstructor(owner: Unchecked, name: string, handler: ProxyHandler<Unchecked>): Unchecked {
  const native = owner[name];
  const value = new NativeProxy(native, handler);
  natives.set(value, native);
  defineProperty(owner, name, { value });
  if (native.prototype) defineProperty(native.prototype, 'constructor', { value });
  return value;
}

/** The names of an object's own properties that match. */
export function namesIn(owner: object, pattern: RegExp): string[] {
  return Object.getOwnPropertyNames(owner).filter((name) => pattern.test(name));
}
