// A scenario's state on its way from `setup` to each schedule of each thread.
import { types } from 'node:util';
import { MessagePort } from 'node:worker_threads';
import { MemoryMap, type Message, portNumberOf } from '../../runtime/internal.js';
import type { Handle } from '../../sync/internal.js';
import { ThreadTable } from '../../sync/internal.js';
import { MAX_STATE_BYTES } from '../execution/addresses.js';
import { isTracked, type TypedArray } from '../instrument/tracked.js';
import { invalidState } from './refusals.js';

/** A named part of shared memory, for traces. */
export interface Region {
  /** Its path in the state, such as `chests[2].gold`. */
  readonly path: string;
  readonly address: number;
  readonly byteLength: number;
  /** The size of its elements, or 0 for a bare buffer. */
  readonly elementBytes: number;
  /** Set if it holds a primitive of `chestlock/sync`. */
  readonly primitive?: { readonly kind: string; readonly name: string };
  /** The view or the handle in the state. */
  readonly value: unknown;
}

/** Cloneable. It must travel as one message, which keeps the objects that its fields share identical. */
export interface PackedState {
  readonly state: unknown;
  /** The objects in `state` that stand for ports, with their numbers and paths. */
  readonly ports: ReadonlyMap<unknown, { readonly port: number; readonly path: string }>;
  /** The messages that `setup` left queued. */
  readonly messages: ReadonlyMap<number, Message>;
  /** The views in `state` that `tracked` gave. */
  readonly tracked: ReadonlySet<unknown>;
  /** Each shared memory once, in the order of its addresses. The first is the thread table of `chestlock/sync`. */
  readonly buffers: readonly SharedArrayBuffer[];
  readonly regions: readonly Region[];
}

const QUEUED = 'queued messages';

type Path = readonly (string | number)[];
type Leaf = (value: unknown, path: Path, parent: unknown) => unknown;

/** Checks what `setup` returned, and numbers its shared memory. */
export function packState(
  original: unknown,
  threadTable: SharedArrayBuffer,
  messages: ReadonlyMap<number, Message> = new Map(),
): PackedState {
  const buffers = [threadTable];
  const memory = new MemoryMap(buffers);
  const regions: Region[] = [];
  const trackedViews = new Set<unknown>();
  const ports = new Map<unknown, { port: number; path: string }>();
  const visit: Leaf = (value, path, parent) => {
    const port = portNumberOf(value);
    if (port !== undefined) {
      // A boxed number is cloned as an object of its own, and is nothing that a state could hold.
      const standIn = Object(port);
      ports.set(standIn, { port, path: describePath(path) });
      return standIn;
    }
    if (isTracked(value)) trackedViews.add(value);
    const buffer = sharedBufferOf(value);
    if (!buffer) return path[0] === QUEUED ? value : checkCloneable(value, path);
    if (isRealThreadTable(buffer, parent)) {
      const cause = `${describePath(path.slice(0, -1))} was made by another copy of chestlock than the one that explores it`;
      throw invalidState(`${cause}; use the command or explore() of the copy that the scenario imports`);
    }
    let start = memory.probe(buffer);
    if (start === undefined) {
      start = memory.add(buffer);
      buffers.push(buffer);
    }
    if (buffer !== threadTable) regions.push(regionOf(value, buffer, start, path, parent));
    return value;
  };
  const state = rebuild(original, visit);
  // A queued message can hold shared memory that the state doesn't.
  rebuild({ [QUEUED]: [...messages.values()].map(({ value }) => value) }, visit);
  if (memory.end > MAX_STATE_BYTES) {
    throw invalidState(`it has ${memory.end} bytes of shared memory, and at most ${MAX_STATE_BYTES} can be reset`);
  }
  return { state, ports, messages, tracked: trackedViews, buffers, regions };
}

/** Copies objects, arrays, maps and sets, and lets `leaf` replace every other object and function. */
function rebuild(root: unknown, leaf: Leaf): unknown {
  const copies = new Map<unknown, unknown>();
  const path: (string | number)[] = [];

  function child(parent: unknown, key: string | number, value: unknown): unknown {
    if (typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol') return value;
    path.push(key);
    const copy = visit(value, parent);
    path.pop();
    return copy;
  }

  function visit(value: unknown, parent: unknown): unknown {
    if (value === null || value === undefined) return value;
    if (copies.has(value)) return copies.get(value);
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null || Array.isArray(value)) {
      const isArray = Array.isArray(value);
      const copy = (isArray ? new Array(value.length) : { ...value }) as Record<string, unknown>;
      copies.set(value, copy);
      for (const key of Object.keys(value)) {
        copy[key] = child(value, isArray ? Number(key) : key, (value as Record<string, unknown>)[key]);
      }
    } else if (prototype === Map.prototype) {
      const copy = new Map<unknown, unknown>();
      copies.set(value, copy);
      for (const [key, entry] of value as Map<unknown, unknown>) {
        copy.set(child(value, copy.size, key), child(value, typeof key === 'string' ? key : copy.size, entry));
      }
    } else if (prototype === Set.prototype) {
      const copy = new Set<unknown>();
      copies.set(value, copy);
      for (const entry of value as Set<unknown>) copy.add(child(value, copy.size, entry));
    } else copies.set(value, leaf(value, path, parent));
    return copies.get(value);
  }

  return visit(root, undefined);
}

/** Whether `buffer` is a handle's thread table, from a `chestlock/sync` that the sandbox has not reached. */
function isRealThreadTable(buffer: SharedArrayBuffer, parent: unknown): boolean {
  return isHandle(parent) && parent.threads === buffer && !new ThreadTable(buffer).isSimulated;
}

function isHandle(value: unknown): value is Handle<string> {
  const { kind, name, inHome, threads } = Object(value) as Record<string, unknown>;
  const isNamed = typeof kind === 'string' && typeof name === 'string';
  return isNamed && typeof inHome === 'boolean' && threads instanceof SharedArrayBuffer;
}

export function isWebAssembly(value: unknown, kind: 'Memory' | 'Module'): boolean {
  return (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] === `WebAssembly.${kind}`;
}

export function sharedBufferOf(value: unknown): SharedArrayBuffer | undefined {
  const hasBuffer = ArrayBuffer.isView(value) || isWebAssembly(value, 'Memory');
  const buffer = hasBuffer ? (value as ArrayBufferView).buffer : value;
  return buffer instanceof SharedArrayBuffer ? buffer : undefined;
}

/** Cloning would quietly turn an instance of a class into an object without its methods and private fields. */
function checkCloneable(value: unknown, path: Path): unknown {
  const isData = typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol';
  const isBuiltIn = [ArrayBuffer.isView, types.isArrayBuffer, types.isDate, types.isRegExp].some((is) => is(value));
  if (isData || isBuiltIn || isWebAssembly(value, 'Module')) return value;
  const where = describePath(path);
  if (typeof value !== 'object') throw invalidState(`${where} is a ${typeof value}, which can't go to another thread`);
  if (value instanceof MessagePort)
    throw invalidState(`${where} is a port from outside; make its MessageChannel in setup`);
  const advice =
    'handle' in (value as object)
      ? 'return its .handle, and open that with from() in each thread'
      : 'return its shared buffer, and make the object from that in each thread';
  throw invalidState(`${where} is an instance of ${(value as object).constructor?.name}; ${advice}`);
}

function regionOf(value: unknown, buffer: SharedArrayBuffer, start: number, path: Path, parent: unknown): Region {
  if (isHandle(parent)) {
    const { kind, name, byteOffset } = parent;
    const offset = value === buffer ? byteOffset : 0;
    return {
      path: describePath(path.slice(0, -1)),
      address: start + offset,
      byteLength: buffer.byteLength - offset,
      elementBytes: 0,
      primitive: { kind, name },
      value: parent,
    };
  }
  const view = (ArrayBuffer.isView(value) ? value : new DataView(buffer)) as Partial<TypedArray> & ArrayBufferView;
  const elementBytes = view.BYTES_PER_ELEMENT ?? 0;
  return {
    path: describePath(path),
    address: start + view.byteOffset,
    byteLength: view.byteLength,
    elementBytes,
    value,
  };
}

function describePath(path: Path): string {
  const text = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return text.startsWith('.') ? text.slice(1) : `state${text}`;
}
