// A stopped schedule as plain data, which survives JSON.
import type { Failure } from '../outcome.js';

export interface Line {
  /** A path, or a URL that is not a file's. */
  readonly file: string;
  readonly line: number;
}

/** Something that a thread can do next. */
export interface NextStep {
  /** What to add to the `steps` option for it. */
  readonly entry: string;
  /** In words: `store(gold[0])`, `vault.lock()`, `anyTime(save) settles` or `its wait times out`. */
  readonly label: string;
}

export interface ThreadView {
  readonly name: string;
  /** A thread that is `waiting` may still have a next step, which lets time pass. */
  readonly state: 'ready' | 'waiting' | 'finished' | 'killed';
  /** Where it goes on, or waits. */
  readonly at?: Line | undefined;
  /** Empty if it can't run. */
  readonly next: readonly NextStep[];
  /** Why it is waiting. It follows the thread's name: "waits for Mutex "vault"; bo holds it". */
  readonly reason?: string | undefined;
}

/** A typed array of the state. A bare buffer is shown as bytes. */
export interface MemoryView {
  readonly name: string;
  readonly length: number;
  /** The first elements, as exact text. */
  readonly values: readonly string[];
  /** The threads in `Atomics.wait` or `waitAsync` on each element that has any, oldest first. */
  readonly queues: readonly { readonly index: number; readonly threads: readonly string[] }[];
}

/** A primitive of `chestlock/sync` whose handle is in the state. */
export interface PrimitiveView {
  readonly name: string;
  readonly kind: string;
  readonly holder?: string | undefined;
  readonly readers?: readonly string[] | undefined;
  /** A semaphore's free permits, a channel's messages, or the threads that have arrived at a barrier. */
  readonly count?: number | undefined;
  /** The threads that sleep on it, oldest first. */
  readonly queue: readonly string[];
}

/** A line of the column trace. */
export interface RowView {
  readonly thread?: string | undefined;
  readonly text: string;
  readonly at?: Line | undefined;
}

export interface Snapshot {
  /** The `steps` option that leads here. */
  readonly steps: readonly string[];
  /** `passed`: every thread has finished, and so has `check`. */
  readonly status: 'paused' | 'passed' | 'failed';
  readonly failure?: Failure | undefined;
  readonly threads: readonly ThreadView[];
  readonly memory: readonly MemoryView[];
  readonly primitives: readonly PrimitiveView[];
  readonly rows: readonly RowView[];
  /** Virtual time. */
  readonly nowMs: number;
}
