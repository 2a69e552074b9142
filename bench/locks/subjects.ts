// The JavaScript locks under test: how each is made, and how a thread opens it.
import workerThreads from 'node:worker_threads';
import {
  type Backend,
  type LockCaller,
  type LockDefinition,
  Mutex,
  type MutexHandle,
  type MutexPolicy,
} from '../../lib/sync/index.js';
import { lockWords } from '../../lib/sync/internal.js';
import { Unavailable } from '../harness/case.js';

export type Subject =
  | { readonly type: 'mutex'; readonly policy: MutexPolicy; readonly backend?: Backend }
  | { readonly type: 'module'; readonly href: string }
  | { readonly type: 'multithreading' | 'web-locks' | 'none' };

/** A lock in shared memory, as it is sent to threads. */
export interface SharedLock {
  readonly subject: Subject;
  readonly handle?: MutexHandle;
  readonly words: Int32Array;
}

export interface BlockingLock {
  /** Called before each run, with this thread's number. */
  join?(caller: LockCaller): void;
  lock(): void;
  unlock(): void;
}

/** A lock with no blocking form. */
export interface CallbackLock {
  request(name: string, use: () => void): Promise<void>;
}

interface Multithreading {
  Mutex: new (data: undefined, buffer: ArrayBufferLike) => { blockingLock(): { dispose(): void } };
}

/** Not a literal in `import()`, since only a checkout has the package. */
const MULTITHREADING = 'multithreading';
/** A user's lock starts here, in a buffer with room for the largest and a margin on both sides. */
const LOCK_AT = 32;
const BUFFER_BYTES = 2 ** 17;

const webLocks = (workerThreads as { locks?: CallbackLock }).locks;

async function loadDefinition(href: string): Promise<LockDefinition> {
  return (await import('./user-lock.js')).loadLock(href);
}

export function checkAvailable({ type }: Subject): void {
  if (type === 'web-locks' && !webLocks) throw new Unavailable('this Node has none; Node 24 does');
  try {
    if (type === 'multithreading') import.meta.resolve(MULTITHREADING);
  } catch {
    throw new Unavailable('the package is not installed');
  }
}

export async function createLock(subject: Subject): Promise<SharedLock> {
  const words = new Int32Array(new SharedArrayBuffer(BUFFER_BYTES));
  if (subject.type !== 'mutex') return { subject, words };
  return { subject, words, handle: new Mutex({ policy: subject.policy, backend: subject.backend }).handle };
}

function knowsThreads(definition: LockDefinition): boolean {
  const { words, init, lock, unlock } = definition;
  return (
    typeof words === 'function' || [init, lock, unlock].some((method) => method !== undefined && method.length > 2)
  );
}

/**
 * Readies a user's lock for a run of `threads` threads, after one of `threadsBefore`. A lock that is told that number
 * is made anew when it changes. Any other is kept, since its threads may remember what they have written in it.
 */
export async function prepareLock(
  { subject, words }: SharedLock,
  threads: number,
  threadsBefore: number | undefined,
): Promise<void> {
  if (subject.type !== 'module' || threads === threadsBefore) return;
  const definition = await loadDefinition(subject.href);
  if (threadsBefore !== undefined && !knowsThreads(definition)) return;
  words.fill(0, LOCK_AT, LOCK_AT + lockWords(definition, threads));
  definition.init?.(words, LOCK_AT, { threads });
}

async function openMultithreading(buffer: ArrayBufferLike): Promise<BlockingLock> {
  // The package reads this as it loads, and Node 20 has none.
  (globalThis as { navigator?: object }).navigator ??= { hardwareConcurrency: 1 };
  const mutex = new ((await import(MULTITHREADING)) as Multithreading).Mutex(undefined, buffer);
  let guard: { dispose(): void } | undefined;
  return {
    lock() {
      guard = mutex.blockingLock();
    },
    unlock: () => guard?.dispose(),
  };
}

export async function openLock({ subject, handle, words }: SharedLock): Promise<BlockingLock | CallbackLock> {
  switch (subject.type) {
    case 'mutex':
      return Mutex.from(handle as MutexHandle, { backend: subject.backend });
    case 'module': {
      const definition = await loadDefinition(subject.href);
      let caller: LockCaller;
      return {
        join(joining) {
          caller = joining;
        },
        lock: () => definition.lock(words, LOCK_AT, caller),
        unlock: () => definition.unlock(words, LOCK_AT, caller),
      };
    }
    case 'multithreading':
      return openMultithreading(words.buffer);
    case 'web-locks':
      return webLocks as CallbackLock;
    case 'none':
      return { lock() {}, unlock() {} };
  }
}
