// How a primitive's shared words travel to another thread.
import { describeValue, InputError } from '../../errors.js';
import { type Block, WORD_BYTES } from './arena.js';
import { environment } from './environment.js';
import { homeThreads, homeWords, joinTable, THIS_THREAD } from './home.js';
import { perThread } from './this-thread.js';
import type { ThreadTable } from './thread-table.js';

/** @internal Unlike `instanceof`, this knows a buffer from another realm, such as a test runner's. */
export const { isSharedArrayBuffer } = process.getBuiltinModule('node:util/types');

/** Plain data that stands for a primitive. Send it by `workerData` or `postMessage`, and treat its fields as private. */
export interface Handle<Kind extends string> {
  readonly kind: Kind;
  readonly name: string;
  readonly buffer: SharedArrayBuffer;
  readonly byteOffset: number;
  /** @internal See `Site`. */
  readonly id: string;
  /** @internal Whether `buffer` is the memory of the home that `threads` belongs to. */
  readonly inHome: boolean;
  /** @internal The thread table, which a worker started before the import has not inherited. */
  readonly threads: SharedArrayBuffer;
}

/** @internal A primitive's words, and the table of the threads that use them. */
export interface Site extends Block {
  /** Tells a thread which of its objects stand for one primitive. A buffer can't: it is a new object each time it arrives. */
  readonly id: string;
  readonly threads: ThreadTable;
  readonly inHome: boolean;
}

const ids = perThread('ids 1', () => ({ count: 0, ofBuffers: new WeakMap<SharedArrayBuffer, string>() }));

function newId(): string {
  return `${THIS_THREAD}.${++ids.count}`;
}

/** @internal The site of a new primitive. */
export function siteOf({ words, at }: Block, id = newId()): Site {
  return { words, at, id, threads: environment.threads, inHome: words === homeWords };
}

/** @internal The site of a primitive in the user's own buffer, where it may be constructed more than once. */
export function siteInOwnBuffer(block: Block): Site {
  const bufferId = ids.ofBuffers.get(block.words.buffer) ?? newId();
  ids.ofBuffers.set(block.words.buffer, bufferId);
  return siteOf(block, `${bufferId}+${block.at}`);
}

/** @internal */
export function toHandle<Kind extends string>(kind: Kind, name: string, site: Site): Handle<Kind> {
  const { words, at, id, inHome, threads } = site;
  return { kind, name, buffer: words.buffer, byteOffset: at * WORD_BYTES, id, inHome, threads: threads.words.buffer };
}

function describeNonHandle(value: { readonly kind?: unknown } | undefined): string {
  if (typeof value?.kind === 'string') return `that of a ${value.kind}`;
  // A primitive that was cloned for a worker has lost its `handle`, but not its `site`.
  const isPrimitive = typeof value === 'object' && value !== null && ('site' in value || 'handle' in value);
  return isPrimitive ? 'the object itself' : describeValue(value);
}

/** @internal The site of a handle. Its words are `homeWords` only if this thread can and may use the fast path. */
export function openHandle(kind: string, handle: Handle<string>, wantsFastPath = false): Site {
  if (handle?.kind !== kind) {
    const given = describeNonHandle(handle);
    throw new InputError('ERR_INVALID_HANDLE', `${kind}.from() needs the .handle of a ${kind}, not ${given}`);
  }
  const { buffer, byteOffset, inHome, id = newId() } = handle;
  if (!(isSharedArrayBuffer(buffer) && isSharedArrayBuffer(handle.threads))) {
    const cause = 'has lost its shared memory: send it by workerData or postMessage, not as JSON';
    throw new InputError('ERR_INVALID_HANDLE', `the handle of ${kind} ${describeValue(handle.name)} ${cause}`);
  }
  const threads = joinTable(handle.threads);
  const isFast = wantsFastPath && inHome && threads === homeThreads && environment.fastPath;
  const words = (isFast && homeWords) || wordsOf(buffer);
  return { words, at: byteOffset / WORD_BYTES, id, threads, inHome };
}

/** @internal A view of a buffer's whole words, whatever its length. */
export function wordsOf(buffer: SharedArrayBuffer): Int32Array<SharedArrayBuffer> {
  return new Int32Array(buffer, 0, Math.floor(buffer.byteLength / WORD_BYTES));
}
