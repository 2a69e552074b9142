/*
 * The home is what a thread shares with the workers that it starts: a thread table, and the WebAssembly memory that
 * holds the fast locks. The first thread to load this module makes it, and its descendants inherit it. A worker started
 * earlier makes a home of its own, and reaches other homes' locks through their handles, with plain `Atomics`.
 */
import { LockError } from '../../errors.js';
import fastPathBytes from './fast-path.wat';
import { perThread, realProcess } from './this-thread.js';
import { MAX_THREAD, ThreadTable } from './thread-table.js';

const { getEnvironmentData, setEnvironmentData, threadId } = process.getBuiltinModule('node:worker_threads');

/** See fast-path.wat. */
interface FastPath {
  compareAndSwap(address: number, expected: number, replacement: number): number;
  atomicLoad(address: number): number;
  swapThenLoad(address: number, expected: number, replacement: number, other: number): number;
  swapBoth(first: number, second: number, expected: number, replacement: number): 0 | 1 | 2;
  tryAdd(address: number, change: number, refused: number): 0 | 1;
}

interface Memory {
  readonly buffer: SharedArrayBuffer;
}

declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: FastPath };
};

interface Inheritance {
  readonly threads: SharedArrayBuffer;
  readonly memory: Memory | undefined;
  /** The thread that left this for its workers. */
  readonly thread: number;
}

/** Ends in the version of the shared layouts, so that copies of the library that differ in them keep apart. */
const INHERITANCE_KEY = 'chestlock/sync home 4';
export const HOME_BYTES = 80 * 2 ** 20;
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

/** The exports of another module that works on the home memory, if this thread has the fast path. */
export function instantiateInHome<Exports>(bytes: Uint8Array): Exports | undefined {
  const module = instance && new WebAssembly.Module(bytes);
  return module && (new WebAssembly.Instance(module, { home: { memory } }).exports as Exports);
}

/** The home memory, if this thread has the fast path. */
export const homeWords = memory && instance && new Int32Array(memory.buffer);

/** The fast path, on byte addresses in the home memory. Without one no lock has an address, so nothing calls these. */
export const { compareAndSwap, atomicLoad, swapThenLoad, swapBoth, tryAdd } = (instance?.exports ?? {}) as FastPath;
/** What `swapThenLoad` gives if the swap failed. The word that it loads must never hold this. */
export const NOT_SWAPPED = -1;

export const homeThreads = inherited ? new ThreadTable(inherited.threads) : ThreadTable.create(THIS_THREAD);
homeThreads.join(THIS_THREAD, parent);
setEnvironmentData(INHERITANCE_KEY, { threads: homeThreads.words.buffer, memory, thread: THIS_THREAD });

/** Other homes' tables by creator, kept for as long as one of their locks is. */
const foreignTables = perThread(`${INHERITANCE_KEY}: tables`, () => new Map<number, WeakRef<ThreadTable>>());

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
  // This thread may have seen its workers end while it had no lock of that table.
  for (let slot = 0; slot < table.used; slot++) {
    const thread = table.threadIn(slot);
    if (homeThreads.hasEnded(thread, false)) table.markEnded(thread);
  }
  foreignTables.set(table.creator, new WeakRef(table));
  return table;
}

/** Records that a thread will never run again. Call it only after its `exit` event. */
export function markEnded(thread: number): void {
  for (const table of joinedTables()) table.markEnded(thread);
}

perThread(`${INHERITANCE_KEY}: listener`, () =>
  realProcess.on('worker', (worker) => {
    // By `exit` the threadId is -1. Going first lets the user's own listeners recover the worker's locks.
    const thread = threadOf(worker.threadId);
    worker.prependOnceListener('exit', () => markEnded(thread));
  }),
);
