// Finds data races with vector clocks (as in Flanagan and Freund's FastTrack, 2009, without its shortcuts). As in the
// language's memory model, an atomic read comes after the atomic write whose value it sees. A notify also comes between
// a waiter's sleep and its waking, a port's message or `close` after its cause, and a thread that asks who is dead after all that the dead did.
import { type AccessLog, Entry, EntryKind } from '../execution/access-log.js';
import { NOWHERE, PORTS } from '../execution/addresses.js';
import type { ByteRange } from '../execution/byte-ranges.js';
import { members } from '../execution/choice.js';
import { Field, Flag, Op, type Trace } from '../execution/trace.js';

/** A step's operation, or else an entry of the access log that follows it. */
export interface Access {
  readonly step: number;
  readonly entry: number | undefined;
  readonly writes: boolean;
  readonly isPlain: boolean;
}

/** Two accesses to some bytes, at least one of them plain and at least one a write, in no enforced order. */
export interface Race {
  readonly earlier: Access;
  readonly later: Access;
  readonly bytes: ByteRange;
}

/** For each thread, the last of its times that is known to have happened, or -1. */
type VectorClock = number[];

/** Bytes that every access touches either all or none of. */
interface Segment {
  /** What the last atomic write published. */
  released: VectorClock | undefined;
  /** Each thread's last access of each kind. */
  readonly accesses: Map<number, Access>;
}

/** The operations that another thread can hear of. A kill closes ports. */
const SENDERS = [Op.post, Op.notify, Op.close, Op.kill];
const NOT_ACCESSES = [Op.notify, Op.timeout, Op.recheck, Op.kill, Op.task];

/** A step's operation has an even time, and the plain accesses after it the next. */
const timeOf = ({ step, entry }: Access): number => 2 * step + (entry === undefined ? 0 : 1);
const isPlain = (op: number): boolean => op === Op.read || op === Op.write;

/** The races of a schedule, in the order in which they came about. */
export function* findRaces(trace: Trace, log: AccessLog, threads: number): Generator<Race, undefined> {
  if (!hasPlainAccess(trace, log)) return;
  const memory = new ShadowMemory(trace, log);
  const clocks: VectorClock[] = Array.from({ length: threads }, () => new Array(threads).fill(-1));
  const dead: VectorClock = new Array(threads).fill(-1);
  /** The clocks of the steps that others may follow. */
  const sent = new Map<number, VectorClock>();
  /** For each address, all that threads had done when they began to wait on it. */
  const waiters = new Map<number, VectorClock>();
  let entry = 0;

  for (let step = 0; step < trace.length; step++) {
    const thread = trace.get(step, Field.thread);
    const op = trace.get(step, Field.op);
    const clock = clocks[thread];
    if (!clock) break;
    clock[thread] = 2 * step;
    if (op === Op.kill) join(dead, clock);
    if (SENDERS.includes(op)) sent.set(step, [...clock]);
    const address = trace.get(step, Field.address);
    if (trace.has(step, Flag.sleeps)) waiters.set(address, joined(waiters.get(address), clock));
    if (op === Op.notify && trace.get(step, Field.result) > 0) {
      join(clock, waiters.get(address) ?? clock);
      for (const woken of members(trace.get(step, Field.replacement))) join(clocks[woken] as VectorClock, clock);
    }
    const bytes = bytesOf(trace, step);
    if (bytes) {
      const access = { step, entry: undefined, writes: trace.has(step, Flag.writes), isPlain: isPlain(op) };
      if (!access.isPlain && op !== Op.store) memory.acquire(bytes, clock);
      yield* memory.touch(access, bytes, clock);
    }
    if (trace.has(step, Flag.readsDeaths)) join(clock, dead);
    for (; entry < log.length && log.get(entry, Entry.step) === step; entry++) {
      const kind = log.get(entry, Entry.kind);
      const start = log.get(entry, Entry.start);
      if (kind === EntryKind.follows) join(clock, sent.get(start) ?? clock);
      else {
        const access = { step, entry, writes: kind === EntryKind.write, isPlain: true };
        yield* memory.touch(access, [start, log.get(entry, Entry.end)], clock);
      }
    }
  }
}

function bytesOf(trace: Trace, step: number): ByteRange | undefined {
  const address = trace.get(step, Field.address);
  if (address === NOWHERE || address >= PORTS || NOT_ACCESSES.includes(trace.get(step, Field.op))) return undefined;
  return [address, address + trace.get(step, Field.size)];
}

/** What is known about each byte. Memory is cut only where an access begins or ends, so a long copy costs no more. */
class ShadowMemory {
  readonly #trace: Trace;
  readonly #cuts: number[];
  readonly #indexOfCut = new Map<number, number>();
  readonly #segments: (Segment | undefined)[] = [];

  constructor(trace: Trace, log: AccessLog) {
    const cuts = new Set<number>();
    for (let step = 0; step < trace.length; step++) for (const cut of bytesOf(trace, step) ?? []) cuts.add(cut);
    for (let entry = 0; entry < log.length; entry++) {
      if (log.get(entry, Entry.kind) === EntryKind.follows) continue;
      cuts.add(log.get(entry, Entry.start)).add(log.get(entry, Entry.end));
    }
    this.#trace = trace;
    this.#cuts = [...cuts].sort((a, b) => a - b);
    for (const [index, cut] of this.#cuts.entries()) this.#indexOfCut.set(cut, index);
  }

  /** Makes an atomic read come after the writes that it sees. */
  acquire([start, end]: ByteRange, clock: VectorClock): void {
    for (let at = this.#indexOfCut.get(start) as number; this.#cuts[at] !== end; at++) {
      const released = this.#segments[at]?.released;
      if (released) join(clock, released);
    }
  }

  /** Records an access, and gives its races, those with the latest of the earlier accesses first. */
  touch(later: Access, [start, end]: ByteRange, clock: VectorClock): Race[] {
    const races: Race[] = [];
    const key = this.#threadOf(later) * 4 + Number(later.writes) * 2 + Number(later.isPlain);
    const published = later.writes && !later.isPlain ? [...clock] : undefined;
    for (let at = this.#indexOfCut.get(start) as number; this.#cuts[at] !== end; at++) {
      this.#segments[at] ??= { released: undefined, accesses: new Map() };
      const segment = this.#segments[at] as Segment;
      const unordered = [...segment.accesses.values()].filter((earlier) => this.#isRace(earlier, later, clock));
      for (const earlier of unordered.sort((a, b) => timeOf(b) - timeOf(a))) {
        races.push({ earlier, later, bytes: [this.#cuts[at], this.#cuts[at + 1]] as ByteRange });
      }
      segment.accesses.set(key, later);
      if (later.writes) segment.released = published;
    }
    return races;
  }

  #isRace(earlier: Access, later: Access, clock: VectorClock): boolean {
    const thread = this.#threadOf(earlier);
    if (!(earlier.writes || later.writes) || !(earlier.isPlain || later.isPlain)) return false;
    return thread !== this.#threadOf(later) && timeOf(earlier) > (clock[thread] as number);
  }

  #threadOf({ step }: Access): number {
    return this.#trace.get(step, Field.thread);
  }
}

function hasPlainAccess(trace: Trace, log: AccessLog): boolean {
  for (let entry = 0; entry < log.length; entry++) if (log.get(entry, Entry.kind) !== EntryKind.follows) return true;
  for (let step = 0; step < trace.length; step++) if (isPlain(trace.get(step, Field.op))) return true;
  return false;
}

function join(into: VectorClock, other: VectorClock): void {
  for (let thread = 0; thread < into.length; thread++) {
    into[thread] = Math.max(into[thread] as number, other[thread] as number);
  }
}

function joined(one: VectorClock | undefined, other: VectorClock): VectorClock {
  return other.map((time, thread) => Math.max(time, one?.[thread] ?? time));
}
