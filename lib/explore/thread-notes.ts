// What a thread knows about the last schedule that the shared trace has no room for.
import type { ErrorData } from '../errors.js';
import type { CallSite } from './call-site.js';

/** The primitive that a thread was left waiting for. The ids are those of lock words. */
export interface Awaited {
  readonly label: string;
  /** Who held it when the wait began. */
  readonly holderId: number | undefined;
  /** Who held it at the end, or 0, if it is a mutex. */
  readonly ownerId: number | undefined;
}

export interface ThreadNotes {
  /** The source line of each of its steps, by step. */
  readonly sites: Map<number, CallSite | undefined>;
  /** What its calls to primitives returned, by their last steps. */
  readonly answers: Map<number, string>;
  /** What it threw. */
  error?: ErrorData;
  /** Why the scenario can't be searched. */
  refusal?: ErrorData;
  awaited?: Awaited;
}

export function blankNotes(): ThreadNotes {
  return { sites: new Map(), answers: new Map() };
}

/** Notes what `method` returned after `step`, unless a primitive called it itself, or it is a later turn of a spin. */
export function noteAnswer({ sites, answers }: ThreadNotes, step: number, method: string, value: unknown): void {
  if (sites.get(step)?.call?.method !== method || answers.has(step)) return;
  answers.set(step, ArrayBuffer.isView(value) ? `${value.byteLength} bytes` : String(value));
}
