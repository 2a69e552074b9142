import type { CallSite } from '../call-site.js';
import type { Finding } from '../conductor.js';
import type { Stage } from '../stage.js';
import type { PackedState, Region } from '../state.js';
import type { ThreadNotes } from '../thread-notes.js';
import { Field } from '../trace.js';

/** All that is known about the failing schedule, which is still on the stage. */
export interface Evidence {
  readonly finding: Finding;
  readonly replay: string;
  readonly stage: Stage;
  readonly packed: PackedState;
  readonly names: readonly string[];
  readonly notes: readonly ThreadNotes[];
}

export function siteOf({ stage, notes }: Evidence, step: number): CallSite | undefined {
  return notes[stage.trace.get(step, Field.thread)]?.sites.get(step);
}

export function threadNameOf({ stage, names }: Evidence, step: number): string {
  return names[stage.trace.get(step, Field.thread)] as string;
}

/** The element that a step touches, as the scenario would write it: `chests[2]`. */
export function elementOf(evidence: Evidence, step: number): string {
  const { trace } = evidence.stage;
  const address = trace.get(step, Field.address);
  const size = trace.get(step, Field.size);
  const regions = regionsAt(evidence, address);
  const region = regions.find(({ elementBytes }) => elementBytes === size) ?? regions[0];
  if (!region) return `byte ${address}`;
  const offset = address - region.address;
  return region.elementBytes === size ? `${region.path}[${offset / size}]` : `${region.path}@${offset}`;
}

/** The primitive that a step touches, if the state has its handle. */
export function primitiveOf(evidence: Evidence, step: number): Region['primitive'] {
  const region = regionsAt(evidence, evidence.stage.trace.get(step, Field.address)).find(({ primitive }) => primitive);
  return region?.primitive && { kind: region.primitive.kind, name: nameOf(region) };
}

/** Replaces the names that primitives made up for themselves by their paths in the state. */
export function withStateNames({ packed }: Evidence, text: string): string {
  return packed.regions.reduce(
    (named, region) =>
      region.primitive ? named.replaceAll(`"${region.primitive.name}"`, () => `"${nameOf(region)}"`) : named,
    text,
  );
}

function nameOf({ primitive, path }: Region): string {
  return primitive && !primitive.name.startsWith('unnamed ') ? primitive.name : path;
}

/** The regions that hold an address, smallest first. */
function regionsAt({ packed }: Evidence, at: number): Region[] {
  return packed.regions
    .filter(({ address, byteLength }) => at >= address && at < address + byteLength)
    .sort((a, b) => a.byteLength - b.byteLength);
}
