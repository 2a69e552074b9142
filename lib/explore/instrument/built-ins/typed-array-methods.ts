// Replaces the methods and constructors of typed arrays. The order of the element accesses of a stepwise call is part of
// the format of version 1 replay strings.
import type { View } from '../../../runtime/internal.js';
import { observation } from '../observer.js';
import { isSharedArray, lengthOf, TYPED_ARRAY_PROTOTYPE, toElement, typeOf, watched } from '../shared-views.js';
import { isTracked } from '../tracked.js';
import {
  apply,
  construct,
  type Native,
  namesIn,
  type Replacement,
  replaceConstructor,
  replaceMethods,
  type Unchecked,
} from './replace.js';
import { isStepwise, perform, reads, relativeIndex, type Use, writes } from './spans.js';

const ARRAY_METHODS: Record<string, Native> = Array.prototype as Unchecked;
const TAKES_CALLBACK = /^(forEach|every|some|find(Last)?(Index)?|reduce(Right)?|map|flatMap|filter)$/;

/** Runs a method of `Array` on a typed array's watcher. Neither a callback nor the caller gets to see the watcher. */
export function runOnWatcher(name: string, view: unknown, given: unknown[]): unknown {
  const watcher = watched(view);
  const reveal = (value: unknown): unknown => (value === watcher ? view : value);
  const [callback, ...rest] = given;
  function revealing(this: unknown, ...passed: unknown[]): unknown {
    return apply(callback as Native, this, passed.map(reveal));
  }
  const isCalled = TAKES_CALLBACK.test(name) && typeof callback === 'function';
  return reveal(apply(ARRAY_METHODS[name] as Native, watcher, isCalled ? [revealing, ...rest] : given));
}

export function replaceTypedArrayMethods(): void {
  const replace = (names: string, replacement: Replacement): void =>
    replaceMethods(TYPED_ARRAY_PROTOTYPE, names.split(' '), (native, view, given, name) =>
      isSharedArray(view) ? replacement(native, view, given, name) : apply(native, view, given),
    );
  // These may stop early or run the user's code between elements, so only single reads are exact.
  replace(
    'at includes indexOf lastIndexOf values entries forEach every some find findIndex findLast findLastIndex reduce reduceRight',
    (_, view, given, name) => runOnWatcher(name, view, given),
  );
  Object.defineProperty(TYPED_ARRAY_PROTOTYPE, Symbol.iterator, { value: (TYPED_ARRAY_PROTOTYPE as Unchecked).values });
  replace('map filter', mapOrFilter);
  replace('join toLocaleString toReversed', (native, view, given, name) =>
    perform(name, native, view, given, [reads(view)]),
  );
  replace('with', (native, view, [index, value], name) => {
    const given = [Math.trunc(+index) || 0, toElement(view, value)];
    const at = relativeIndex(given[0], lengthOf(view), 0);
    const others = [elements(reads, view, 0, at), elements(reads, view, at + 1, lengthOf(view))];
    return perform(name, native, view, given, isTracked(view) ? [reads(view)] : others);
  });
  replace('sort toSorted', sort);
  replace('slice', (native, view, [start, end], name) => {
    const range = rangeIn(view, start, end);
    return perform(name, native, view, range, [elements(reads, view, ...range)]);
  });
  replace('fill', (native, view, [value, start, end], name) => {
    const element = toElement(view, value);
    const range = rangeIn(view, start, end);
    return perform(name, native, view, [element, ...range], [elements(writes, view, ...range)]);
  });
  replace('reverse', (native, view, given, name) => {
    // The middle element stays where it is.
    const length = lengthOf(view);
    const half = length >> 1;
    const uses =
      length % 2 ? [elements(writes, view, 0, half), elements(writes, view, half + 1, length)] : [writes(view)];
    return isStepwise(name, uses) ? runOnWatcher(name, view, given) : perform(name, native, view, given, uses);
  });
  replace('copyWithin', (native, view, [target, start, end], name) => {
    const to = relativeIndex(target, lengthOf(view), 0);
    const [from, until] = rangeIn(view, start, end);
    const count = Math.min(until - from, lengthOf(view) - to);
    const uses = [elements(reads, view, from, from + count), elements(writes, view, to, to + count)];
    const given = [to, from, until];
    return isStepwise(name, uses) ? runOnWatcher(name, view, given) : perform(name, native, view, given, uses);
  });
  replaceMethods(TYPED_ARRAY_PROTOTYPE, ['set'], set);
  for (const name of namesIn(globalThis, /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/)) replaceCopyingConstructor(name);
}

function rangeIn(view: View, start: unknown, end: unknown): [start: number, end: number] {
  const length = lengthOf(view);
  return [relativeIndex(start, length, 0), relativeIndex(end, length, length)];
}

function elements(use: typeof reads, view: View, start: number, end: number): Use {
  return use(view, start * view.BYTES_PER_ELEMENT, end * view.BYTES_PER_ELEMENT);
}

/** An unshared copy, whose making is reported as `method`. */
function copyOf(method: string, view: View): Unchecked {
  const Type = (globalThis as Unchecked)[typeOf(view) as string];
  const copy = perform(method, (source) => new Type(source), undefined, [view], [reads(view)]);
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(view));
}

const mapOrFilter: Replacement = (native, view, [callback, receiver], name) => {
  if (typeof callback !== 'function') return apply(native, view, [callback]);
  const visit = (value: unknown, index: number): unknown => apply(callback, receiver, [value, index, view]);
  if (isTracked(view) && isStepwise(name, [reads(view)])) return apply(native, copyOf(name, view), [visit]);
  const values: unknown[] = [];
  const results: Unchecked = apply(native, view, [
    (_: unknown, index: number) => {
      const value = watched(view)[index];
      const result = visit(value, index);
      if (result) values.push(value);
      return result;
    },
  ]);
  // `filter` keeps what it read itself, before other threads could run.
  if (name === 'filter') results.set(values);
  return results;
};

/** The comparison is the user's code, so it runs on a copy, with the observer in place. */
const sort: Replacement = (native, view, given, name) => {
  const sorted = apply(native, copyOf(name, view), given);
  if (name === 'toSorted') return sorted;
  set((TYPED_ARRAY_PROTOTYPE as Unchecked).set, view, [sorted], name);
  return view;
};

const set: Replacement = (native, target, given, name) => {
  const [source, offset] = given;
  if (!isSharedArray(target) && !isSharedArray(source)) return apply(native, target, given);
  if (typeOf(target) === undefined || source === undefined || source === null) return apply(native, target, given);
  const start = Math.trunc(+offset) || 0;
  const isTyped = typeOf(source) !== undefined;
  const length = isTyped ? lengthOf(source) : Math.max(Math.trunc(+source.length) || 0, 0);
  if (start < 0 || start + length > lengthOf(target)) return apply(native, target, [source, start]);
  const values = isTyped ? source : Array.from({ length }, (_, index) => toElement(target, source[index]));
  return perform(
    name,
    native,
    target,
    [values, start],
    [reads(values), elements(writes, target, start, start + length)],
  );
};

function replaceCopyingConstructor(name: string): void {
  const replaced: unknown = replaceConstructor(globalThis, name, {
    construct(native, given, newTarget) {
      const make = (...passed: unknown[]): object =>
        construct(native, passed, newTarget === replaced ? native : newTarget);
      if (!observation.observer || !isSharedArray(given[0])) return make(...given);
      return perform(`new ${name}`, make, undefined, given, [reads(given[0])]) as object;
    },
  });
}
