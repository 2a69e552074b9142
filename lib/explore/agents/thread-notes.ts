// What a thread knows about the last schedule that shared memory has no room for. It takes notes only for a report.
import type { ErrorData } from '../../errors.js';
import type { Task } from '../../runtime/internal.js';
import type { CallSite } from './call-site.js';

/** What a thread, or one of its tasks, was left waiting for. The ids are those of lock words. */
export interface Awaited {
  readonly site: CallSite | undefined;
  readonly address: number;
  /** If it called `Atomics` itself, the size of the element and the value that it saw there. */
  readonly size?: number;
  readonly expected?: string;
  /** Otherwise the primitive. */
  readonly label?: string;
  /** Who held that when the wait began. */
  readonly holderId?: number | undefined;
  /** Who held it at the end, or 0, if it is a mutex. */
  readonly ownerId?: number | undefined;
}

/** A step's operation, or an entry of the access log. */
export interface OperationNote {
  site?: CallSite | undefined;
  /** Its values, exactly. */
  operand?: string;
  replacement?: string;
  result?: string;
  /** The method that made a plain access to many bytes, a task's label, or a message in short. */
  label?: string | undefined;
  /** What the call to a primitive that ends in this step returned. */
  answer?: string;
  /** For a task that had others beside it, what picks it in the `steps` option. */
  pickedBy?: string;
}

export interface TaskNote {
  readonly kind: Task['kind'];
  readonly label: string | undefined;
  readonly port: number | undefined;
  readonly site: CallSite | undefined;
  /** What picks it in the `steps` option, if it could run now. */
  readonly pickedBy: string | undefined;
}

export interface ThreadNotes {
  readonly steps: Map<number, OperationNote>;
  readonly entries: Map<number, OperationNote>;
  /** The shared buffers that it made. */
  readonly made: { readonly address: number; readonly buffer: SharedArrayBuffer }[];
  /** Where its next operation is. */
  next?: CallSite | undefined;
  /** What was left when the schedule ended. */
  readonly awaited: Awaited[];
  tasks: readonly TaskNote[];
  /** What it threw. */
  error?: ErrorData;
  /** Why the scenario can't be searched. */
  refusal?: ErrorData;
}

export function blankNotes(): ThreadNotes {
  return { steps: new Map(), entries: new Map(), made: [], awaited: [], tasks: [] };
}

/** Notes what `method` returned after `step`, unless a primitive called it itself, or it is a later turn of a spin. */
export function noteAnswer({ steps }: ThreadNotes, step: number, method: string, value: unknown): void {
  const note = steps.get(step);
  if (note?.site?.call?.method !== method) return;
  note.answer ??= ArrayBuffer.isView(value) ? `${value.byteLength} bytes` : String(value);
}
