// What becomes of a thread's plain accesses to shared memory: most are logged for the race detector, and a few are steps.
import type { NativeAccess, Target, Value, View } from '../../runtime/internal.js';
import { EntryKind, MAX_ENTRIES } from '../execution/access-log.js';
import { type Execution, PlainSteps, Run, Seen } from '../execution/execution.js';
import { Op } from '../execution/trace.js';
import { type MemoryObserver, observation, type Span } from '../instrument/observer.js';
import { isTracked } from '../instrument/tracked.js';
import { currentCallSite } from './call-site.js';
import type { OperationNote, ThreadNotes } from './thread-notes.js';

/** A method that touches more bytes than this is one step, even where its bytes are racy. */
export const LARGEST_STEPWISE_BYTES = 256;
/** So many times `maxSpins` reads of a few words, with nothing between them, are a loop that waits for another thread. */
const SPIN_READS_FACTOR = 10;
const SPIN_WORDS = 8;
/** For a report, so many of a thread's accesses get a line of their own. Later ones are merged. */
const NOTED_ACCESSES = 500;

/** What plain accesses need of their thread. */
export interface AccessingThread {
  readonly execution: Execution;
  readonly notes: ThreadNotes;
  /** The address of a buffer, or `undefined` if it is none of the scenario's. It throws once the schedule is over. */
  plainStartOf(buffer: ArrayBufferLike, writes: boolean): number | undefined;
  /** Makes an operation on one element a step. */
  perform(op: number, native: NativeAccess, target: Target, operand?: Value): Value;
  /** Makes a step of a method, which then does its work. */
  performMethod(op: number, address: number, size: number, method: string): void;
  refuseUnmodelled(what: string, advice: string): never;
}

const plainRead: NativeAccess = (view, index) => view[index] as Value;
const plainWrite: NativeAccess = (view, index, value) => {
  view[index] = value as Value;
  return value as Value;
};

export class PlainAccesses implements MemoryObserver {
  readonly #thread: AccessingThread;
  readonly #execution: Execution;
  /** The addresses read since the thread last did anything else, and how many reads that were. */
  #recent: number[] = [];
  #reads = 0;

  constructor(thread: AccessingThread) {
    this.#thread = thread;
    this.#execution = thread.execution;
  }

  /** Call it when the thread does something other than a plain read. */
  endSpin(): void {
    if (this.#reads === 0) return;
    this.#recent = [];
    this.#reads = 0;
  }

  read(view: View, index: number): Value {
    const start = this.#thread.plainStartOf(view.buffer, false);
    if (start === undefined) return view[index] as Value;
    const address = start + view.byteOffset + index * view.BYTES_PER_ELEMENT;
    const end = address + view.BYTES_PER_ELEMENT;
    this.#countRead(address);
    if (this.#isStep(view, address, end, false))
      return this.#thread.perform(Op.read, plainRead, { view, index, address });
    const note = this.#log(EntryKind.read, address, end);
    if (note) note.result = String(view[index]);
    return view[index] as Value;
  }

  write(view: View, index: number, value: Value): void {
    const start = this.#thread.plainStartOf(view.buffer, true);
    if (start === undefined) return void plainWrite(view, index, value);
    const address = start + view.byteOffset + index * view.BYTES_PER_ELEMENT;
    const end = address + view.BYTES_PER_ELEMENT;
    this.endSpin();
    if (this.#isStep(view, address, end, true)) {
      this.#thread.perform(Op.write, plainWrite, { view, index, address }, value);
      return;
    }
    const note = this.#log(EntryKind.write, address, end);
    if (note) note.operand = String(value);
    const before = view[index];
    view[index] = value;
    // Memory that no other thread looks at can count a loop's turns as well as a variable can.
    if (!Object.is(before, view[index])) observation.changes++;
  }

  isStepwise({ through, buffer, byteOffset, byteLength, writes }: Span): boolean {
    const start = this.#thread.plainStartOf(buffer, writes);
    if (start === undefined || !this.#isStep(through, start + byteOffset, start + byteOffset + byteLength, writes))
      return false;
    const { plainSteps, allowRaces } = this.#execution.settings;
    if (plainSteps === PlainSteps.tracked) return true;
    // Only where races are allowed, or a kill can come, does anyone see a method half done.
    if (!allowRaces && !this.#isSpinning && !(writes && plainSteps === PlainSteps.writes)) return false;
    if (byteLength > LARGEST_STEPWISE_BYTES) this.#execution.note(Seen.largeCopy);
    return byteLength <= LARGEST_STEPWISE_BYTES;
  }

  touch({ through, buffer, byteOffset, byteLength, writes, method }: Span): void {
    const start = this.#thread.plainStartOf(buffer, writes);
    if (start === undefined) return;
    const address = start + byteOffset;
    if (writes) {
      this.endSpin();
      observation.changes++;
    } else this.#countRead(address);
    if (this.#isStep(through, address, address + byteLength, writes)) {
      this.#thread.performMethod(writes ? Op.write : Op.read, address, byteLength, method);
      return;
    }
    const note = this.#log(writes ? EntryKind.write : EntryKind.read, address, address + byteLength);
    if (note) note.label = method;
  }

  refuseUnseen(what: string, advice: string): never {
    return this.#thread.refuseUnmodelled(what, advice);
  }

  /** Records that the newest step has received what an earlier one sent. */
  follow(step: number): void {
    this.#append(EntryKind.follows, step, 0);
  }

  get #isSpinning(): boolean {
    return this.#reads > SPIN_READS_FACTOR * this.#execution.settings.maxSpins;
  }

  #countRead(address: number): void {
    if (!this.#recent.includes(address)) {
      if (this.#recent.length === SPIN_WORDS) this.endSpin();
      this.#recent.push(address);
    }
    this.#reads++;
  }

  #isStep(through: unknown, start: number, end: number, writes: boolean): boolean {
    const { racy, settings } = this.#execution;
    if (settings.plainSteps === PlainSteps.tracked) return isTracked(through);
    return (writes && settings.plainSteps === PlainSteps.writes) || this.#isSpinning || racy.overlaps(start, end);
  }

  /** Returns a note to fill in, if the access is to have a line in a report. */
  #log(kind: EntryKind, start: number, end: number): OperationNote | undefined {
    const execution = this.#execution;
    if (execution.settings.plainSteps === PlainSteps.tracked) return undefined;
    const { log, step, isAnnotating } = execution;
    const { entries } = this.#thread.notes;
    const focus = execution.read(Run.focus);
    const room = start <= focus && focus < end ? 2 * NOTED_ACCESSES : NOTED_ACCESSES;
    const isNoted = isAnnotating && entries.size < room;
    if (!isNoted && log.merge(step, kind, start, end)) return undefined;
    this.#append(kind, start, end);
    if (!isNoted && !(isAnnotating && room > NOTED_ACCESSES)) return undefined;
    const note = { site: currentCallSite() };
    entries.set(log.length - 1, note);
    return note;
  }

  #append(kind: EntryKind, start: number, end: number): void {
    if (this.#execution.log.append(this.#execution.step, kind, start, end)) return;
    this.refuseUnseen(`made more than ${MAX_ENTRIES} scattered accesses in one schedule`, 'make the scenario smaller');
  }
}
