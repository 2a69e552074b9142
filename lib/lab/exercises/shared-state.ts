// A student's `setup` may return primitives as they are. They travel as handles, and each thread opens them again.
import { Barrier, Channel, Condition, Mutex, RwLock, Semaphore } from '../../sync/index.js';

const PRIMITIVES = { Barrier, Channel, Condition, Mutex, RwLock, Semaphore };

type Kind = keyof typeof PRIMITIVES;

interface Handle {
  readonly kind: Kind;
}

/** The state with handles in it, and those of them that were objects. */
export interface Packed {
  readonly state: unknown;
  readonly opened: readonly Handle[];
  /** The kinds of all its primitives, whether they came as objects or as handles. */
  readonly kinds: readonly string[];
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Copies objects, arrays and maps, except where `replace` gives something to put in their place. */
function mapDeep(root: unknown, replace: (value: unknown) => unknown): unknown {
  const copies = new Map<unknown, unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const replacement = replace(value);
    if (replacement !== undefined) copies.set(value, replacement);
    else if (value instanceof Map) {
      const copy = new Map();
      copies.set(value, copy);
      for (const [key, entry] of value) copy.set(key, visit(entry));
    } else if (Array.isArray(value) || isPlainObject(value)) {
      const copy = Array.isArray(value) ? new Array(value.length) : {};
      copies.set(value, copy);
      for (const [key, entry] of Object.entries(value)) Reflect.set(copy, key, visit(entry));
    } else copies.set(value, value);
    return copies.get(value);
  };
  return visit(root);
}

function isHandle(value: unknown): value is Handle {
  return (
    isPlainObject(value) && Object.hasOwn(PRIMITIVES, String(value.kind)) && value.buffer instanceof SharedArrayBuffer
  );
}

export function pack(original: unknown): Packed {
  const opened: Handle[] = [];
  const kinds: string[] = [];
  const state = mapDeep(original, (value) => {
    const isPrimitive = Object.values(PRIMITIVES).some((primitive) => value instanceof primitive);
    const handle = isPrimitive ? (value as { handle: unknown }).handle : value;
    if (!isHandle(handle)) return undefined;
    if (isPrimitive) opened.push(handle);
    kinds.push(handle.kind);
    return handle;
  });
  return { state, opened, kinds };
}

/** `state` and `opened` must have been copied together, so that a handle in one is the same object as in the other. */
export function unpack(state: unknown, opened: readonly Handle[]): unknown {
  return mapDeep(state, (value) => {
    if (!isHandle(value)) return undefined;
    return opened.includes(value) ? PRIMITIVES[value.kind].from(value as never) : value;
  });
}
