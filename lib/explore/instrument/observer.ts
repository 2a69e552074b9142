// What rewritten modules and replaced built-ins tell the explorer about plain accesses to shared memory.
import type { Value, View } from '../../runtime/internal.js';

/** Some bytes of shared memory, as one call reads or writes them. */
export interface Span {
  /** The typed array, `Buffer` or `DataView` that the call went through, or else the buffer itself. */
  readonly through: ArrayBufferView | SharedArrayBuffer;
  readonly buffer: SharedArrayBuffer;
  /** From the start of `buffer`. */
  readonly byteOffset: number;
  /** At least 1. */
  readonly byteLength: number;
  readonly writes: boolean;
  /** The call's name, for traces: `fill`, `getInt32`, `decode`. */
  readonly method: string;
}

/** Any method may let other threads run before it returns, and may throw to end the schedule. */
export interface MemoryObserver {
  /** Reads an element, which exists, of a typed array on shared memory. */
  read(view: View, index: number): Value;
  /** Writes an element, which exists. The value is already a number or a bigint, as the array needs. */
  write(view: View, index: number, value: Value): void;
  /** Whether the call must go element by element, through `read` and `write`, so that other threads can cut in. */
  isStepwise(span: Span): boolean;
  /** Otherwise this is called, just before the call does its work natively. */
  touch(span: Span): void;
  /** Ends the search, since the code does what can't be seen. `what` follows a thread's name: "called import()". */
  refuseUnseen(what: string, advice: string): never;
}

export const observation: {
  /** Set while a thread of a scenario runs. Without one, all code behaves as if it had not been rewritten. */
  observer: MemoryObserver | undefined;
  /** Rises whenever rewritten code may have changed a variable or object of its own, as a loop's counter does. */
  changes: number;
} = { observer: undefined, changes: 0 };

/** Runs code that must report nothing, such as a built-in that has been reported and may use others. */
export function unobserved<Result>(work: () => Result): Result {
  const { observer } = observation;
  observation.observer = undefined;
  try {
    return work();
  } finally {
    observation.observer = observer;
  }
}
