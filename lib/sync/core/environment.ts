import { realNow } from './clock.js';
import { homeThreads, THIS_THREAD } from './home.js';
import { pauseFor } from './spin.js';
import { ThreadTable } from './thread-table.js';

/** A request to sleep while `words[at]` is `value`. */
export interface Sleep {
  readonly words: Int32Array;
  readonly at: number;
  readonly value: number;
  /** What is waited for, such as `Mutex "ledger"`. */
  readonly subject: { readonly label: string };
  /** The thread that holds it, or 0 for a free lock that is kept for another waiter. Nothing if it has no owner. */
  readonly holder?: number;
  /** When to look again unasked, if that is sooner than usual. */
  readonly recheckMs?: number | undefined;
}

/** All that the primitives take from outside, besides `Atomics`. The explorer replaces it to make them repeatable. */
export interface Environment {
  /** The id that this thread writes in lock words. */
  thread: number;
  /** The table that new primitives use, and that their handles carry. */
  threads: ThreadTable;
  /** Whether locks made or received from now on may use WebAssembly. */
  fastPath: boolean;
  /** If set, gives each new primitive a zeroed buffer of its own. */
  allocate: ((bytes: number) => SharedArrayBuffer) | undefined;
  /** How many times a waiter backs off and looks again before it sleeps. A mutex has its own count, unless this is 0. */
  spinRounds: number;
  /** How long a waiter lets others overtake it. */
  starvedMs: number;
  detectDeadlocks: boolean;
  /** Milliseconds on a clock that all threads share. */
  now(): number;
  /** Keeps off shared memory for a moment, which doubles with each round from 0. */
  pause(round: number): void;
  /** Stands between two looks of a waiter that never sleeps. It may return at any time. */
  spin(sleep: Sleep, timeoutMs: number): void;
  /**
   * Blocks until notified, or for the shorter of two times. `timeoutMs` is what is left of the user's timeout, and may
   * be infinite. `recheckMs` matters only if a thread has died, or if the sleep asks for it because a lease or the
   * like runs out: no other wake-up may depend on it.
   */
  sleep(sleep: Sleep, timeoutMs: number, recheckMs: number): void;
  /** `sleep` for a task. It calls `wake` once, in a later turn of the event loop, and doesn't keep the thread alive. */
  sleepAsync(sleep: Sleep, timeoutMs: number, recheckMs: number, wake: () => void): void;
  /**
   * Calls `wake` once, after the shorter of two times that mean what they do for `sleep`. Both may be infinite. It
   * keeps the thread alive until then, and returns a function that cancels it.
   */
  startTimer(timeoutMs: number, recheckMs: number, wake: () => void): () => void;
  /** Calls `wake` once the event loop has turned. */
  nextTurn(wake: () => void): void;
  hasEnded(thread: number, table: ThreadTable, thorough: boolean): boolean;
  /** Copies bytes that another thread may be writing. The caller finds that out afterwards, so it is no data race. */
  copyOptimistically(bytes: Uint8Array): Uint8Array;
}

/** Taken now, so that a test's fake timers do not stop a wait. */
const { clearTimeout, setImmediate, setTimeout } = process.getBuiltinModule('node:timers');

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Steps of about a nanosecond in the first pause. */
const FIRST_PAUSE_STEPS = 32;

export const environment: Environment = {
  thread: THIS_THREAD,
  threads: homeThreads,
  fastPath: true,
  allocate: undefined,
  spinRounds: 6,
  starvedMs: 1,
  detectDeadlocks: true,
  now: realNow,
  pause: (round) => pauseFor(FIRST_PAUSE_STEPS << round),
  spin: () => environment.pause(0),
  sleep({ words, at, value }, timeoutMs, recheckMs) {
    Atomics.wait(words, at, value, Math.min(timeoutMs, recheckMs));
  },
  sleepAsync({ words, at, value }, timeoutMs, recheckMs, wake) {
    const sleep = Atomics.waitAsync(words, at, value, Math.min(timeoutMs, recheckMs));
    // A busy word must not keep the event loop from turning.
    if (sleep.async) sleep.value.then(wake);
    else environment.nextTurn(wake);
  },
  startTimer(timeoutMs, recheckMs, wake) {
    const timer = setTimeout(wake, Math.min(Math.ceil(timeoutMs) + 1, recheckMs, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
  nextTurn: (wake) => void setImmediate(wake),
  hasEnded: (thread, table, thorough) => table.hasEnded(thread, thorough),
  copyOptimistically: (bytes) => new Uint8Array(bytes),
};

/** Replaces parts of this thread's environment, and returns a function that puts them back. */
export function replaceEnvironment(parts: Partial<Environment>): () => void {
  const before = { ...environment };
  Object.assign(environment, parts);
  return () => void Object.assign(environment, before);
}

/**
 * The settings under which primitives touch only small buffers that their handles carry, in few steps, and keep nothing
 * in a thread from one schedule to the next. Threads must then take ids from 1 to `threadCount`.
 */
export function simulatedEnvironment(threadCount: number): Partial<Environment> {
  return {
    threads: ThreadTable.simulated(threadCount),
    fastPath: false,
    allocate: (bytes) => new SharedArrayBuffer(bytes),
    spinRounds: 0,
    detectDeadlocks: false,
  };
}
