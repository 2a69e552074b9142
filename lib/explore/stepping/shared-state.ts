// The memory and the primitives of a stopped schedule.
import { type Handle, inspectPrimitive } from '../../sync/internal.js';
import { FIRST_THREAD_ID } from '../agents/sandbox.js';
import type { TypedArray } from '../instrument/tracked.js';
import { type Evidence, nameOf, nameOfThread, regionsOf } from '../report/evidence.js';
import type { Region } from '../scenario/state.js';
import type { MemoryView, PrimitiveView } from './snapshot.js';

const MOST_VALUES = 64;

export function memoryViewsOf(evidence: Evidence): MemoryView[] {
  return regionsOf(evidence)
    .filter(({ primitive }) => !primitive)
    .map((region) => {
      const elements = elementsOf(region);
      const queues = new Map<number, string[]>();
      for (const { name, address } of waitersOn(evidence, region)) {
        const index = Math.floor((address - region.address) / elements.BYTES_PER_ELEMENT);
        queues.set(index, [...(queues.get(index) ?? []), name]);
      }
      return {
        name: region.path,
        length: elements.length,
        values: Array.from<number | bigint, string>(elements.subarray(0, MOST_VALUES), String),
        queues: [...queues].map(([index, threads]) => ({ index, threads })),
      };
    });
}

export function primitiveViewsOf(evidence: Evidence): PrimitiveView[] {
  const nameOfId = (id: number): string => evidence.execution.names[id - FIRST_THREAD_ID] ?? 'setup';
  const regions = evidence.packed.regions.filter(({ primitive }) => primitive);
  // A channel's handle has two buffers, and so two regions.
  return [...new Set(regions.map(({ value }) => value as Handle<string>))].map((handle) => {
    const own = regions.filter(({ value }) => value === handle);
    const { owner, readers, count } = inspectPrimitive(handle);
    return {
      name: nameOf(own[0] as Region),
      kind: handle.kind,
      holder: owner === undefined ? undefined : nameOfId(owner),
      readers: readers?.map(nameOfId),
      count,
      queue: own.flatMap((region) => waitersOn(evidence, region).map(({ name }) => name)),
    };
  });
}

function elementsOf({ value, elementBytes, byteLength }: Region): TypedArray {
  if (elementBytes > 0) return value as TypedArray;
  const { buffer = value as SharedArrayBuffer, byteOffset = 0 } = value as Partial<DataView>;
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function waitersOn(evidence: Evidence, region: Region): { name: string; address: number }[] {
  return evidence.execution.queues
    .list()
    .filter(({ address }) => address >= region.address && address < region.address + region.byteLength)
    .map(({ thread, address }) => ({ name: nameOfThread(evidence, thread), address }));
}
