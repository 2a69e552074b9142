// Whose code is running. The replaced globals ask here, and behave as the real ones when the answer is nobody's.
import type { PortHost } from '../event-loop/port-end.js';

/** In the language's terms an agent is a thread with its event loop. This is what the replaced globals need of one. */
export interface Agent extends PortHost {
  /** Whether nothing runs beside it, so that it may block on files. */
  readonly isAlone: boolean;
  /** Reads the virtual clock. */
  now(): number;
  /** Called before a timer is set, for its deadline depends on the clock. */
  dependOnClock(): void;
  /** Stands in for `Math.random`. `caller` is the file that called. */
  random(caller: string): number;
  /** Told when the code takes a random value from `node:crypto`. */
  drawsEntropy(): void;
  /** Told of each shared buffer that the code makes. */
  created(buffer: SharedArrayBuffer): void;
  /** Notes that the code has done what has no model. `what` follows the thread's name: "called fetch()". */
  noteUnmodelled(what: string, advice: string): void;
  /** The same, and then it throws to stop the code. */
  refuseUnmodelled(what: string, advice: string): never;
}

export const running: {
  agent: Agent | undefined;
  /** Told of each async resource that is made, which an endless chain of promises or ticks can't avoid. */
  onResource: (() => void) | undefined;
  /** Called as a tick, a microtask or a timer is asked for, outside Node's async hooks, so it is safe to stop there. */
  onCallbackRequest: (() => void) | undefined;
} = { agent: undefined, onResource: undefined, onCallbackRequest: undefined };

/** Runs some code, from inside an agent's, with the real globals. */
export function withoutAgent<T>(body: () => T): T {
  const { agent } = running;
  running.agent = undefined;
  try {
    return body();
  } finally {
    running.agent = agent;
  }
}
