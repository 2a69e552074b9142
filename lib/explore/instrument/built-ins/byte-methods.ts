// Replaces the built-ins that work on bytes: `DataView`, `Buffer`, `SharedArrayBuffer` and the text codecs.

import { StringDecoder } from 'node:string_decoder';
import { unobserved } from '../observer.js';
import { isShared, isSharedArray, watched } from '../shared-views.js';
import { apply, type Native, namesIn, replaceMethods, type Unchecked } from './replace.js';
import { isStepwise, perform, reads, relativeIndex, type Use, writes } from './spans.js';
import { runOnWatcher } from './typed-array-methods.js';

/** Says what a call uses. `tryOut` makes the call on other operands, unreported, to learn how much it writes. */
export type Uses = (receiver: Unchecked, given: Unchecked[], tryOut: TryOut, name: string) => Use[];
type TryOut = (receiver: unknown, given: unknown[]) => Unchecked;

/** Replaces methods that run none of the user's code. */
export function describeMethods(owner: object, names: Iterable<string>, uses: Uses): void {
  replaceMethods(owner, names, (native, receiver, given, name) => {
    if (!isShared(receiver) && !given.some(holdsShared)) return apply(native, receiver, given);
    const tryOut: TryOut = (other, passed) => unobserved(() => apply(native, other, passed));
    return perform(name, native, receiver, given, uses(receiver, given, tryOut, name));
  });
}

function holdsShared(value: unknown): boolean {
  return Array.isArray(value) ? value.some(isShared) : isShared(value);
}

/** For a function that reads all of each argument. */
export const readsArguments: Uses = (_, given) => given.map((value) => reads(value));

const integer = (value: unknown, byDefault = 0): number =>
  value === undefined ? byDefault : Math.trunc(Number(value)) || 0;
const scratchFor = (view: ArrayBufferView): Buffer => Buffer.alloc(view.byteLength);

export function replaceByteMethods(): void {
  describeMethods(DataView.prototype, namesIn(DataView.prototype, /^[gs]et/), (view, [offset], _, name) => {
    const start = integer(offset);
    const end = start + bytesIn(name);
    return start < 0 || end > view.byteLength ? [] : [(name.startsWith('get') ? reads : writes)(view, start, end)];
  });
  describeMethods(SharedArrayBuffer.prototype, ['slice'], (buffer, [start, end]) => {
    const { byteLength } = buffer;
    return [reads(buffer, relativeIndex(start, byteLength, 0), relativeIndex(end, byteLength, byteLength))];
  });
  describeMethods(TextEncoder.prototype, ['encodeInto'], (encoder, [text, target], tryOut) =>
    target instanceof Uint8Array ? [writes(target, 0, tryOut(encoder, [text, scratchFor(target)]).written)] : [],
  );
  describeMethods(TextDecoder.prototype, ['decode'], readsArguments);
  describeMethods(StringDecoder.prototype, ['write', 'end'], readsArguments);
  describeMethods(Uint8Array.prototype, ['toHex', 'toBase64'], (view) => [reads(view)]);
  describeMethods(Uint8Array.prototype, ['setFromHex', 'setFromBase64'], (view, given, tryOut) => [
    writes(view, 0, tryOut(scratchFor(view), given).written),
  ]);
  replaceBufferNumbers();
  replaceBufferMethods();
  replaceBufferFunctions();
}

/** The size of the number in a name such as `getInt16` or `readDoubleLE`, or `NaN`. */
function bytesIn(name: string): number {
  return Number(/\d+/.exec(name)?.[0] ?? (/Float/.test(name) ? 32 : /Double/.test(name) ? 64 : undefined)) / 8;
}

function replaceBufferNumbers(): void {
  replaceMethods(Buffer.prototype, namesIn(Buffer.prototype, /^(read|write)[A-Z]/), (native, buffer, given, name) => {
    if (!isSharedArray(buffer)) return apply(native, buffer, given);
    const isRead = name.startsWith('read');
    const [start = 0, size] = isRead ? given : given.slice(1);
    const end = start + (bytesIn(name) || size);
    if (!Number.isInteger(start) || start < 0 || !(end <= buffer.length)) return apply(native, buffer, given);
    const uses = [(isRead ? reads : writes)(buffer, start, end)];
    // Node has these in JavaScript, byte by byte.
    return isStepwise(name, uses) ? apply(native, watched(buffer), given) : perform(name, native, buffer, given, uses);
  });
}

function replaceBufferMethods(): void {
  const { prototype } = Buffer;
  const between = (buffer: Buffer, start: unknown, end: unknown): Use =>
    reads(buffer, integer(start), integer(end, buffer.length));
  describeMethods(prototype, ['toString', 'toLocaleString'], (buffer, [, start, end]) => [between(buffer, start, end)]);
  describeMethods(prototype, namesIn(prototype, /.Slice$/), (buffer, [start, end]) => [between(buffer, start, end)]);
  describeMethods(prototype, ['toJSON'], (buffer) => [reads(buffer)]);
  describeMethods(prototype, ['swap16', 'swap32', 'swap64'], (buffer) => [reads(buffer), writes(buffer)]);
  describeMethods(prototype, ['write', ...namesIn(prototype, /.Write$/)], (buffer, given, tryOut) => {
    const start = typeof given[1] === 'number' ? given[1] : 0;
    return [writes(buffer, start, start + tryOut(scratchFor(buffer), given))];
  });
  describeMethods(prototype, ['fill'], (buffer, given, tryOut) => {
    tryOut(scratchFor(buffer), given);
    // An encoding may stand in the place of either position, and an end counts only after a start.
    const [value, start, end] = given;
    const hasStart = typeof start === 'number';
    const [from, to] = [hasStart ? start : 0, hasStart && typeof end === 'number' ? end : buffer.length];
    return [reads(value, 0, to - from), writes(buffer, from, to)];
  });
  describeMethods(prototype, ['copy'], (source, [target, ...range], tryOut) => {
    if (!ArrayBuffer.isView(target)) return [];
    const count = tryOut(source, [scratchFor(target), ...range]);
    const [to, from] = [integer(range[0]), integer(range[1])];
    return [reads(source, from, from + count), writes(target, to, to + count)];
  });
  describeMethods(prototype, ['equals'], (buffer, [other]) =>
    buffer.length === other?.byteLength ? [reads(buffer), reads(other)] : [],
  );
  describeMethods(prototype, ['compare'], (buffer, given, tryOut) => {
    tryOut(buffer, given);
    const [other, otherStart = 0, otherEnd = other.length, start = 0, end = buffer.length] = given;
    const count = Math.min(Math.min(otherEnd, other.length) - otherStart, end - start);
    return [reads(buffer, start, start + count), reads(other, otherStart, otherStart + count)];
  });
  replaceMethods(prototype, ['indexOf', 'lastIndexOf', 'includes'], search);
}

/** Reads as far as the match. Another thread may move the match meanwhile, and then the search is reported anew. */
function search(native: Native, buffer: Unchecked, given: Unchecked[], name: string): unknown {
  const [sought, offset, encoding = offset] = given;
  if (!isShared(buffer) && !isShared(sought)) return apply(native, buffer, given);
  const seeksByte = typeof sought === 'number' && sought === (sought & 0xff);
  if (seeksByte && (given.length === 1 || Number.isInteger(offset)) && isStepwise(name, [reads(buffer)])) {
    return runOnWatcher(name, buffer, given);
  }
  const { length } = buffer as Buffer;
  const isBackward = name === 'lastIndexOf';
  const find = (): number =>
    unobserved(() => apply(isBackward ? native : Buffer.prototype.indexOf, buffer, given) as number);
  for (let found = find(); ; ) {
    const size = typeof sought === 'number' ? 1 : Buffer.byteLength(sought, encoding);
    const hasOffset = typeof offset !== 'string' && !Number.isNaN(Number(offset));
    const from = relativeIndex(hasOffset ? offset : undefined, length, isBackward ? length : 0);
    const range = isBackward ? [found, from + size] : [from, found < 0 ? length : found + size];
    const uses = [reads(buffer, ...range), reads(sought)];
    const result = perform(name, native, buffer, given, uses);
    const reported = found;
    found = find();
    if (found === reported) return result;
  }
}

function replaceBufferFunctions(): void {
  describeMethods(Buffer, ['compare'], (_, [a, b]) => {
    const count = Math.min(a?.length, b?.length);
    return [reads(a, 0, count), reads(b, 0, count)];
  });
  // Given a `SharedArrayBuffer`, `from` makes a view and reads nothing.
  describeMethods(Buffer, ['from'], (_, [source]) => (isSharedArray(source) ? [reads(source)] : []));
  describeMethods(Buffer, ['alloc'], (_, [size, pattern]) => [reads(pattern, 0, size)]);
  describeMethods(Buffer, ['copyBytesFrom'], (_, [view, start = 0, length = Number.POSITIVE_INFINITY]) => [
    reads(view, start * view.BYTES_PER_ELEMENT, (start + length) * view.BYTES_PER_ELEMENT),
  ]);
  describeMethods(Buffer, ['concat'], (_, [parts, total = Number.POSITIVE_INFINITY]) => {
    let room = total;
    return (Array.isArray(parts) ? parts : []).map((part) => {
      const use = reads(part, 0, room);
      room -= part?.length;
      return use;
    });
  });
}
