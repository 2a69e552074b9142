// What a lock's process shares with its threads.
import type { Gate } from '../harness/gate.js';
import type { Job } from './job.js';
import type { SharedLock } from './subjects.js';

/** The words of the board, each 128 bytes from any other data. */
export const enum Word {
  /** Guarded by the lock. */
  counter = 32,
  /** The lock's process sets it to 1 when the time is up. */
  stop = 64,
  /** Always 0: the polite thread sleeps on it. */
  pillow = 96,
  size = 128,
}

export interface Setup {
  readonly lock: SharedLock;
  readonly board: Int32Array;
}

export interface Order {
  readonly job: Job;
  readonly gate: Gate;
}
