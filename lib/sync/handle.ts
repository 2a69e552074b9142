// How a primitive's shared words travel to another thread.
import { describeValue, InputError } from '../errors.js';
import { type Block, WORD_BYTES } from './arena.js';
import { environment } from './environment.js';
import { homeThreads, homeWords, joinTable } from './home.js';
import type { ThreadTable } from './thread-table.js';

/** Plain data that stands for a primitive. Send it by `workerData` or `postMessage`, and treat its fields as private. */
export interface Handle<Kind extends string> {
  readonly kind: Kind;
  readonly name: string;
  readonly buffer: SharedArrayBuffer;
  readonly byteOffset: number;
  /** @internal Whether `buffer` is the memory of the home that `threads` belongs to. */
  readonly inHome: boolean;
  /** @internal The thread table, which a worker started before the import has not inherited. */
  readonly threads: SharedArrayBuffer;
}

/** @internal A primitive's words, and the table of the threads that use them. */
export interface Site extends Block {
  readonly threads: ThreadTable;
  readonly inHome: boolean;
}

/** @internal */
export function siteOf({ words, at }: Block): Site {
  return { words, at, threads: environment.threads, inHome: words === homeWords };
}

/** @internal */
export function toHandle<Kind extends string>(kind: Kind, name: string, site: Site): Handle<Kind> {
  const { words, at, inHome, threads } = site;
  return { kind, name, buffer: words.buffer, byteOffset: at * WORD_BYTES, inHome, threads: threads.words.buffer };
}

/** @internal The site of a handle. Its words are `homeWords` only if this thread can and may use the fast path. */
export function openHandle(kind: string, handle: Handle<string>, wantsFastPath = false): Site {
  if (handle?.kind !== kind) {
    const given = typeof handle?.kind === 'string' ? `that of a ${handle.kind}` : describeValue(handle);
    throw new InputError('ERR_INVALID_HANDLE', `${kind}.from() needs the .handle of a ${kind}, not ${given}`);
  }
  const { buffer, byteOffset, inHome } = handle;
  if (!(buffer instanceof SharedArrayBuffer && handle.threads instanceof SharedArrayBuffer)) {
    const cause = 'has lost its shared memory: send it by workerData or postMessage, not as JSON';
    throw new InputError('ERR_INVALID_HANDLE', `the handle of ${kind} ${describeValue(handle.name)} ${cause}`);
  }
  const threads = joinTable(handle.threads);
  const isFast = wantsFastPath && inHome && threads === homeThreads && environment.fastPath;
  const words = (isFast && homeWords) || wordsOf(buffer);
  return { words, at: byteOffset / WORD_BYTES, threads, inHome };
}

/** @internal A view of a buffer's whole words, whatever its length. */
export function wordsOf(buffer: SharedArrayBuffer): Int32Array<SharedArrayBuffer> {
  return new Int32Array(buffer, 0, Math.floor(buffer.byteLength / WORD_BYTES));
}
