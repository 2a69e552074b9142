import { MAX_PORTS, MemoryMap } from '../../runtime/internal.js';
import type { CallSite } from '../agents/call-site.js';
import type { OperationNote, ThreadNotes } from '../agents/thread-notes.js';
import type { SearchResult } from '../drivers/run-search.js';
import type { Execution } from '../execution/execution.js';
import { Field } from '../execution/trace.js';
import type { PackedState, Region } from '../scenario/state.js';

/** All that is known about a search and its last schedule, whose steps are still in the execution. */
export interface Evidence {
  readonly result: SearchResult;
  readonly execution: Execution;
  readonly packed: PackedState;
  /** Each thread's, and then those of `check`. */
  readonly notes: readonly ThreadNotes[];
}

export function noteOn({ execution, notes }: Evidence, step: number): OperationNote {
  return notes[execution.trace.get(step, Field.thread)]?.steps.get(step) ?? {};
}

export function siteOf(evidence: Evidence, step: number): CallSite | undefined {
  return noteOn(evidence, step).site;
}

export function nameOfThread({ execution }: Evidence, thread: number): string {
  return execution.names[thread] ?? 'check';
}

/** Some bytes, as the scenario would write them: `chests[2]`, `chests[2..5]`, or `buffer@8` where no view fits. */
export function nameOfBytes(evidence: Evidence, address: number, size: number): string {
  const regions = regionsAt(evidence, address);
  const fits = ({ elementBytes, address: start }: Region): boolean =>
    elementBytes > 0 && size % elementBytes === 0 && (address - start) % elementBytes === 0;
  const region = regions.find(({ elementBytes }) => elementBytes === size) ?? regions.find(fits) ?? regions[0];
  if (!region) return `byte ${address}`;
  const offset = address - region.address;
  if (!fits(region)) return `${region.path}@${offset}`;
  const [first, last] = [offset / region.elementBytes, (offset + size) / region.elementBytes - 1];
  return `${region.path}[${first === last ? first : `${first}..${last}`}]`;
}

/** A port's path in the state. Others are numbered in the order in which their thread made them. */
export function nameOfPort(evidence: Evidence, port: number): string {
  const named = [...evidence.packed.ports.values()].find((each) => each.port === port);
  if (named) return named.path;
  const maker = Math.floor(port / MAX_PORTS);
  const name = `port${(port % MAX_PORTS) + 1}`;
  return evidence.execution.threads === 1 || maker === evidence.execution.executor
    ? name
    : `${nameOfThread(evidence, maker)}:${name}`;
}

/** The primitive at an address, if the state has its handle. */
export function primitiveAt(evidence: Evidence, address: number): Region['primitive'] {
  const region = regionsAt(evidence, address).find(({ primitive }) => primitive);
  return region?.primitive && { kind: region.primitive.kind, name: nameOf(region) };
}

/** The state's shared memory, and that which threads made. */
export function regionsOf(evidence: Evidence): Region[] {
  const made = evidence.notes.flatMap((notes, thread) =>
    notes.made.map(({ address, buffer }, at) => {
      const path = `${evidence.execution.threads === 1 ? '' : `${nameOfThread(evidence, thread)}:`}buffer${at + 1}`;
      return { path, address, byteLength: buffer.byteLength, elementBytes: 0, value: buffer };
    }),
  );
  return [...evidence.packed.regions, ...made];
}

/** All of that memory, as the schedule left it. */
export function memoryOf({ packed, notes }: Evidence): MemoryMap {
  const memory = new MemoryMap(packed.buffers);
  for (const { buffer, address } of notes.flatMap(({ made }) => made)) memory.place(buffer, address);
  return memory;
}

/** Replaces the names that primitives made up for themselves by their paths in the state. */
export function withStateNames({ packed }: Evidence, text: string): string {
  return packed.regions.reduce(
    (named, region) =>
      region.primitive ? named.replaceAll(`"${region.primitive.name}"`, () => `"${nameOf(region)}"`) : named,
    text,
  );
}

export function nameOf({ primitive, path }: Region): string {
  return primitive && !primitive.name.startsWith('unnamed ') ? primitive.name : path;
}

/** The regions that hold an address, smallest first. */
function regionsAt(evidence: Evidence, at: number): Region[] {
  return regionsOf(evidence)
    .filter(({ address, byteLength }) => at >= address && at < address + byteLength)
    .sort((a, b) => a.byteLength - b.byteLength);
}
