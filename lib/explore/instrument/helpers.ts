// What rewritten code calls, through one global. The rules in `access-rules.ts`, `change-rules.ts` and `rewrite.ts` say
// where. A helper that is given an expression's value returns it, unless it says otherwise.
import type { View } from '../../runtime/internal.js';
import { allowDirectEval, rewriteScript } from './built-ins/evaluators.js';
import { reportingVersion } from './built-ins/generic-methods.js';
import { prepareNodeModule } from './built-ins/node-modules.js';
import { apply, type Native, type Unchecked } from './built-ins/replace.js';
import { reportRead } from './built-ins/spans.js';
import { observation } from './observer.js';
import { HELPERS } from './rewriter/insertions.js';
import { createWatch, elementIndex, isShared, isSharedArray, TYPED_ARRAY_PROTOTYPE, watched } from './shared-views.js';

const NO_ARGUMENTS: readonly never[] = [];
const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
const NativeProxy = Proxy;

const LOOP_BODY: ProxyHandler<Native> = {
  apply(body, receiver, given) {
    observation.changes++;
    return apply(body, receiver, given);
  },
};

/** Whether a `?.` has just skipped the rest of its part of a chain. */
let hasSkipped = false;
/** The typed array that a pattern is destructuring. */
let patternSource: View | undefined;
/** Whether the assignment that has just been made was to shared memory. */
let hasWrittenShared = false;

const helpers = {
  watched: createWatch(() => {
    hasWrittenShared = true;
  }),
  allowDirectEval,
  evaluating: rewriteScript,
  imported: prepareNodeModule,

  /** A value that the rewritten code needs a second time, and reads back at once. */
  held: undefined as unknown,
  hold(value: unknown): unknown {
    helpers.held = value;
    return value;
  },
  second: (_: unknown, value: unknown): unknown => value,

  /** Reports the write ahead of the engine's own, which can't be intercepted. */
  superKey(receiver: unknown, key: unknown): unknown {
    const index = isSharedArray(receiver) ? elementIndex(receiver, key) : -1;
    if (index >= 0) observation.observer?.write(receiver as View, index, (receiver as Unchecked)[index]);
    return key;
  },

  // Optional chains.
  optional(value: unknown): unknown {
    hasSkipped = value === undefined || value === null;
    return value;
  },
  /** Returns the method, bound. */
  optionalMethod(receiver: unknown, method: Native): unknown {
    helpers.optional(method);
    return hasSkipped ? undefined : (...given: unknown[]) => apply(method, receiver, given);
  },
  /** Returns `undefined` only if the chain has skipped. Any other missing value becomes an object that throws as it would. */
  resumeChain(value: Unchecked): unknown {
    const isSkipping = hasSkipped;
    hasSkipped = false;
    if (isSkipping) return undefined;
    return value ?? new NativeProxy({}, { get: (_, key) => value[key] });
  },

  // Patterns.
  NOTE_SOURCE: Symbol('note source'),
  READ_ALL: Symbol('read all'),
  takeSource(): View | undefined {
    const source = patternSource;
    patternSource = undefined;
    return source;
  },
  patternKey(source: View | undefined, key: unknown): unknown {
    if (!source || typeof key === 'symbol') return key;
    const name = `${key}`;
    const index = elementIndex(source, name);
    if (index >= 0) observation.observer?.read(source, index);
    return name;
  },

  // `call`, `apply` and `bind`.
  callable: (method: unknown): unknown => helpers.hold(reportingVersion(method)),
  /** Returns the arguments for `method.apply`. */
  applying(method: unknown, ...given: unknown[]): unknown[] {
    const isBuiltIn = typeof method === 'function' && method.apply === Function.prototype.apply;
    return isBuiltIn && given.length > 1 ? [given[0], watched(given[1])] : given;
  },

  // Changes to the code's own state.
  changed(value?: unknown): unknown {
    observation.changes++;
    hasWrittenShared = false;
    return value;
  },
  assigned(before: unknown, value: unknown): unknown {
    if (!Object.is(before, value)) observation.changes++;
    return value;
  },
  stored(value: unknown): unknown {
    if (!hasWrittenShared) observation.changes++;
    hasWrittenShared = false;
    return value;
  },
  mutated(target: unknown): unknown {
    if (!ArrayBuffer.isView(target) || !isShared(target)) observation.changes++;
    return target;
  },
  /** Returns nothing to spread. */
  mutating(receiver?: unknown): readonly never[] {
    helpers.mutated(receiver);
    return NO_ARGUMENTS;
  },
  /** Returns a callback that counts its calls as changes, if a built-in collection is to call it. */
  loopBody(receiver: unknown, callback: unknown): unknown {
    if (!observation.observer || typeof callback !== 'function') return callback;
    const loops =
      Array.isArray(receiver) ||
      receiver === Array ||
      receiver instanceof Map ||
      receiver instanceof Set ||
      ArrayBuffer.isView(receiver) ||
      Object.prototype.isPrototypeOf.call(ITERATOR_PROTOTYPE, receiver as object);
    return loops ? new NativeProxy(callback as Native, LOOP_BODY) : callback;
  },

  /** Returns the arguments for `assert.ok`, with a message if the name still stands for Node's and it is to fail. */
  asserting(assert: Unchecked, encodedMessage: string, condition: unknown): unknown[] {
    const isNodes = assert?.AssertionError !== undefined || assert?.name === 'ok';
    return !condition && isNodes ? [condition, decodeURI(encodedMessage)] : [condition];
  },
  importing(specifier: unknown): unknown {
    observation.observer?.refuseUnseen('called import()', 'import the module at the top of the file');
    prepareNodeModule(specifier);
    return specifier;
  },
};

export function installHelpers(): void {
  Object.defineProperty(globalThis, HELPERS, { value: helpers });
  Object.defineProperties(TYPED_ARRAY_PROTOTYPE, {
    [helpers.NOTE_SOURCE]: {
      get() {
        if (isSharedArray(this)) patternSource = this;
      },
    },
    [helpers.READ_ALL]: {
      get() {
        reportRead('destructuring', this);
      },
    },
  });
}
