// Reports the bytes that one call of a built-in reads and writes, and then makes the call.
import type { Value, View } from '../../../runtime/internal.js';
import { type MemoryObserver, observation, type Span, unobserved } from '../observer.js';
import { isShared, typeOf } from '../shared-views.js';
import { apply, type Native, type Unchecked } from './replace.js';

/** Taken before the explorer replaces it. */
const NativeSharedBuffer = SharedArrayBuffer;

/** What a call does to one of its operands. Offsets are in bytes from the operand's start, and are clamped to it. */
export interface Use {
  readonly operand: unknown;
  readonly writes: boolean;
  readonly start: number;
  readonly end: number;
}

export function reads(operand: unknown, start = 0, end = Number.POSITIVE_INFINITY): Use {
  return { operand, writes: false, start, end };
}

export function writes(operand: unknown, start = 0, end = Number.POSITIVE_INFINITY): Use {
  return { operand, writes: true, start, end };
}

/** The shared bytes of a use, if there are any. */
function spanOf(method: string, { operand: through, writes, start, end }: Use): Span | undefined {
  if (!isShared(through)) return undefined;
  const first = Math.max(start, 0);
  const byteLength = Math.min(end, through.byteLength) - first;
  if (!(byteLength > 0)) return undefined;
  const isView = ArrayBuffer.isView(through);
  const buffer = (isView ? through.buffer : through) as SharedArrayBuffer;
  return { through, buffer, byteOffset: (isView ? through.byteOffset : 0) + first, byteLength, writes, method };
}

export function isStepwise(method: string, uses: readonly Use[]): boolean {
  return uses.some((use) => {
    const span = spanOf(method, use);
    return span !== undefined && observation.observer?.isStepwise(span);
  });
}

/** For a call that reads all of an operand and can't be given a copy. It sees the memory as the last step left it. */
export function reportRead(method: string, operand: unknown): void {
  const { observer } = observation;
  const span = spanOf(method, reads(operand));
  if (!span || !observer) return;
  if (observer.isStepwise(span)) forEachElement(span, (view, index) => observer.read(view, index));
  else observer.touch(span);
}

/**
 * Calls a built-in that runs none of the user's code. For a stepwise span, the built-in works on a private copy of the
 * operand, which is read element by element before the call, or written back so after it.
 */
export function perform(method: string, native: Native, receiver: unknown, given: unknown[], uses: Use[]): unknown {
  const observer = observation.observer as MemoryObserver;
  const copies = new Map<unknown, Unchecked>();
  const spans = uses.map((use) => spanOf(method, use)).filter((span) => span !== undefined);
  for (const span of spans) {
    if (observer.isStepwise(span) && !copies.has(span.through)) copies.set(span.through, blankCopy(span.through));
  }
  for (const span of spans) {
    if (!copies.has(span.through)) observer.touch(span);
    else if (!span.writes) {
      const copy = elementsOf(copies.get(span.through));
      forEachElement(span, (view, index) => {
        copy[index] = observer.read(view, index);
      });
    }
  }
  if (copies.size === 0) return unobserved(() => apply(native, receiver, given));
  const swap = (value: unknown): unknown => copies.get(value) ?? (Array.isArray(value) ? value.map(swap) : value);
  const result = unobserved(() => apply(native, swap(receiver), given.map(swap)));
  for (const span of spans) {
    if (!span.writes || !copies.has(span.through)) continue;
    const copy = elementsOf(copies.get(span.through));
    forEachElement(span, (view, index) => observer.write(view, index, copy[index] as Value));
  }
  return [...copies].find(([, copy]) => copy === result)?.[0] ?? result;
}

/** Memory of the same kind and size that no other thread has. */
function blankCopy(operand: Span['through']): unknown {
  if (!ArrayBuffer.isView(operand)) return new NativeSharedBuffer(operand.byteLength);
  const Type = (globalThis as Unchecked)[typeOf(operand) ?? 'DataView'];
  return Object.setPrototypeOf(new Type(new ArrayBuffer(operand.byteLength)), Object.getPrototypeOf(operand));
}

/** A typed array as it is, and anything else as bytes. */
function elementsOf(operand: Span['through']): View {
  if (typeOf(operand) !== undefined) return operand as unknown as View;
  const bytes = ArrayBuffer.isView(operand)
    ? new Uint8Array(operand.buffer, operand.byteOffset, operand.byteLength)
    : new Uint8Array(operand);
  return bytes as unknown as View;
}

function forEachElement(span: Span, visit: (view: View, index: number) => void): void {
  const view = elementsOf(span.through);
  const size = view.BYTES_PER_ELEMENT;
  const start = span.byteOffset - view.byteOffset;
  for (let index = Math.floor(start / size); index * size < start + span.byteLength; index++) visit(view, index);
}

/** A position as `slice` takes it: counted from the end if negative, and clamped. */
export function relativeIndex(value: unknown, length: number, byDefault: number): number {
  if (value === undefined) return byDefault;
  const index = Math.trunc(+(value as number)) || 0;
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}
