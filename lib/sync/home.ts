/*
 * The home is what a thread shares with the workers that it starts: a thread table, and the WebAssembly memory that
 * holds the fast locks. The first thread to load this module makes it, and its descendants inherit it. A worker started
 * earlier makes a home of its own, and reaches other homes' locks through their handles, with plain `Atomics`.
 */
import { LockError } from '../errors.js';
import fastPathBytes from './fast-path.wat.js';
import { MAX_THREAD, ThreadTable } from './thread-table.js';

const { getEnvironmentData, setEnvironmentData, threadId } = process.getBuiltinModule('node:worker_threads');

type CompareAndSwap = (address: number, expected: number, replacement: number) => number;

interface Memory {
  readonly buffer: SharedArrayBuffer;
}

declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { compareAndSwap: CompareAndSwap } };
};

interface Inheritance {
  readonly threads: SharedArrayBuffer;
  readonly memory: Memory | undefined;
  /** The thread that left this for its workers. */
  readonly thread: number;
}

/** Ends in the version of the shared layouts, so that copies of the library that differ in them keep apart. */
const INHERITANCE_KEY = 'chestlock/sync home 2';
export const HOME_BYTES = 64 * 2 ** 20;
const PAGE_BYTES = 2 ** 16;

/** The id in lock words of the thread with Node's `threadId`. It is never 0, which means free. */
export function threadOf(nodeThreadId: number): number {
  return nodeThreadId + 1;
}

/** Node's `threadId` for an id from a lock word. */
export function nodeThreadIdOf(thread: number): number {
  return thread - 1;
}

export function describeThread(thread: number): string {
  return thread === threadOf(0) ? 'the main thread' : `thread ${nodeThreadIdOf(thread)}`;
}

export const THIS_THREAD = threadOf(threadId);
if (THIS_THREAD > MAX_THREAD) {
  throw new LockError('ERR_TOO_MANY_THREADS', `locks cannot tell apart more than ${MAX_THREAD} threads of one process`);
}

/** There is no WebAssembly under --jitless, and its memory is refused when address space is limited. */
function unlessRefused<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

const inherited = getEnvironmentData(INHERITANCE_KEY) as Inheritance | undefined;
const parent = inherited?.thread ?? 0;
const pages = HOME_BYTES / PAGE_BYTES;
const memory = inherited
  ? inherited.memory
  : unlessRefused(() => new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }));
const instance =
  memory && unlessRefused(() => new WebAssembly.Instance(new WebAssembly.Module(fastPathBytes), { home: { memory } }));

/** The home memory, if this thread has the fast path. */
export const homeWords = memory && instance && new Int32Array(memory.buffer);

/** The fast path, on a byte address in the home memory. Without one no lock has an address, so nothing calls this. */
export const compareAndSwap = instance?.exports.compareAndSwap as CompareAndSwap;

export const homeThreads = inherited ? new ThreadTable(inherited.threads) : ThreadTable.create(THIS_THREAD);
homeThreads.join(THIS_THREAD, parent);
setEnvironmentData(INHERITANCE_KEY, { threads: homeThreads.words.buffer, memory, thread: THIS_THREAD });

/** Other homes' tables by creator, kept for as long as one of their locks is. */
const foreignTables = new Map<number, WeakRef<ThreadTable>>();

/** Every table that this thread has joined. */
export function joinedTables(): ThreadTable[] {
  const tables = [homeThreads];
  for (const [creator, reference] of foreignTables) {
    const table = reference.deref();
    if (table) tables.push(table);
    else foreignTables.delete(creator);
  }
  return tables;
}

/** The table in a handle's buffer, which this thread joins if it is new. */
export function joinTable(buffer: SharedArrayBuffer): ThreadTable {
  const table = new ThreadTable(buffer);
  if (table.isSimulated) return table;
  const known = joinedTables().find(({ creator }) => creator === table.creator);
  if (known) return known;
  table.join(THIS_THREAD, parent);
  foreignTables.set(table.creator, new WeakRef(table));
  return table;
}

/** Records that a thread will never run again. Call it only after its `exit` event. */
export function markEnded(thread: number): void {
  for (const table of joinedTables()) table.markEnded(thread);
}

process.on('worker', (worker) => {
  // By `exit` the threadId is -1. Going first lets the user's own listeners recover the worker's locks.
  const thread = threadOf(worker.threadId);
  worker.prependOnceListener('exit', () => markEnded(thread));
});
