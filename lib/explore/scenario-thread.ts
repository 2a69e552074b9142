import {
  type Access,
  type NativeAccess,
  PASS_THROUGH,
  type Target,
  type Value,
  type View,
  type WaitResult,
} from '../baton/intercept.js';
import { MemoryMap } from '../baton/memory-map.js';
import { NOBODY } from '../baton/sleepers.js';
import { type InputError, toErrorData } from '../errors.js';
import type { Sleep } from '../sync/environment.js';
import { currentCallSite, isCalledByNode } from './call-site.js';
import { ClockReader, toVirtualMs } from './clock-reader.js';
import { Referee } from './referee.js';
import { type Host, runHosted, runUnhosted } from './sandbox.js';
import { SpinWatch } from './spin-watch.js';
import { Actor, Run, type Stage, Status, Verdict } from './stage.js';
import { copyState, type PackedState } from './state.js';
import { blankNotes, noteAnswer, type ThreadNotes } from './thread-notes.js';
import { Field, Flag, NOWHERE, Op } from './trace.js';
import { unknownBuffer } from './unfit.js';

/** Thrown through a thread's code to get the thread back once its schedule is over. Every later operation throws too. */
const UNWIND = Object.freeze(new Error('the explorer has ended this schedule; let this error pass'));

/** When nothing else can run, a spinning thread may go on for this many times `maxSpins` before it counts as stuck. */
const LAST_CHANCE_FACTOR = 100;
/** Where memory that isn't in the state appears to be. It is far enough down for every index to stay below 0. */
const UNKNOWN = -(2 ** 40);

const plainRead: NativeAccess = (view, index) => view[index] as Value;
const plainWrite: NativeAccess = (view, index, value) => {
  view[index] = value as Value;
  return value as Value;
};

/** Runs one thread of a scenario, schedule after schedule, and turns each of its operations into a step. */
export class ScenarioThread implements Host {
  readonly who: string;
  readonly #thread: number;
  readonly #body: (state: unknown) => void;
  readonly #packed: PackedState;
  readonly #stage: Stage;
  readonly #memory: MemoryMap;
  readonly #referee: Referee;
  readonly #watch = new SpinWatch();
  /** What `locate` gave for each buffer that isn't in the state. */
  readonly #strangers = new WeakMap<ArrayBufferLike, number>();
  #clock = new ClockReader();
  #notes = blankNotes();
  #unwinding = false;
  #knownKilled = 0;
  /** While it spins: how many more operations it may repeat without a scheduling point. Otherwise `undefined`. */
  #spinsLeft: number | undefined;
  #onLastChance = false;

  constructor(stage: Stage, packed: PackedState, thread: number, name: string, body: (state: unknown) => void) {
    this.who = `thread "${name}"`;
    this.#thread = thread;
    this.#body = body;
    this.#packed = packed;
    this.#stage = stage;
    this.#memory = new MemoryMap(packed.buffers);
    this.#referee = new Referee(stage, this.#memory);
  }

  /** Blocks, taking part in every schedule, until the baton is stopped. */
  serve(): ThreadNotes {
    const { baton } = this.#stage;
    let begun = 0;
    while (baton.awaitTurn(this.#thread) !== 'stopped') {
      begun = this.#stage.read(Run.begun);
      this.#runSchedule();
      baton.pass(this.#referee.next());
    }
    // A thread that never started in the last schedule has nothing to say about it.
    return begun === this.#stage.read(Run.begun) ? this.#notes : blankNotes();
  }

  #runSchedule(): void {
    const stage = this.#stage;
    this.#unwinding = this.#onLastChance = false;
    this.#spinsLeft = undefined;
    this.#knownKilled = 0;
    this.#watch.clear();
    this.#clock = new ClockReader();
    if (stage.read(Run.annotate) === 1) this.#notes = blankNotes();
    stage.run[Run.entered] = stage.read(Run.entered) | (1 << this.#thread);
    try {
      const state = copyState(this.#packed);
      runHosted(this, () => this.#body(state));
      if (!this.#unwinding) this.#finish();
    } catch (thrown) {
      if (!this.#unwinding) {
        if (stage.read(Run.annotate) === 1) this.#notes.error = toErrorData(thrown);
        stage.run[Run.verdict] = Verdict.threw;
        stage.run[Run.culprit] = this.#thread;
      }
    }
    stage.run[Run.entered] = stage.read(Run.entered) & ~(1 << this.#thread);
  }

  #finish(): void {
    this.#stopSpinning();
    this.#stage.trace.mark(Flag.finishes);
    this.#stage.set(this.#thread, Actor.status, Status.ended);
    this.#stage.run[Run.idleRechecks] = 0;
  }

  refuse(error: InputError): never {
    if (!this.#unwinding) {
      this.#notes.refusal = toErrorData(error);
      this.#stage.run[Run.verdict] = Verdict.unfit;
      this.#unwinding = true;
    }
    throw UNWIND;
  }

  locate(view: View): number {
    const { buffer } = view;
    const start = buffer instanceof SharedArrayBuffer ? this.#memory.probe(buffer) : undefined;
    if (start !== undefined) return start + view.byteOffset;
    if (!this.#strangers.has(buffer)) this.#strangers.set(buffer, isCalledByNode() ? PASS_THROUGH : UNKNOWN);
    return this.#strangers.get(buffer) as number;
  }

  access(access: Access, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value {
    return this.#perform(Op[access], native, target, operand, replacement);
  }

  read(view: View, index: number): Value {
    return this.#perform(Op.read, plainRead, this.#targetOf(view, index));
  }

  write(view: View, index: number, value: Value): void {
    this.#perform(Op.write, plainWrite, this.#targetOf(view, index), value);
  }

  wait(target: Target, expected: Value, timeoutMs: number, recheckMs?: number): WaitResult {
    const { view, index } = target;
    // A timed wait on memory of its own is how a thread sleeps.
    const isPause = target.address < 0 && Number.isFinite(timeoutMs) && view.buffer instanceof SharedArrayBuffer;
    const address = isPause ? NOWHERE : this.#addressOf(target);
    let result: WaitResult = 'not-equal';
    const compare: NativeAccess = () => {
      result = view[index] === expected ? 'timed-out' : 'not-equal';
      return view[index] as Value;
    };
    if (!isPause && timeoutMs === 0) {
      this.#perform(Op.wait, compare, target, expected, 0);
      return result;
    }
    this.#stopSpinning();
    this.#point(Op.wait, address, view.BYTES_PER_ELEMENT);
    this.#record(expected, timeoutMs, compare(view, index));
    if (view[index] !== expected || timeoutMs === 0) return result;

    const { sleepers, trace } = this.#stage;
    this.#watch.clear();
    trace.mark(Number.isFinite(timeoutMs) || recheckMs !== undefined ? Flag.sleeps | Flag.readsClock : Flag.sleeps);
    sleepers.sleep(this.#thread, address, toVirtualMs(timeoutMs), recheckMs);
    this.#point(Op.wake, NOWHERE, 0);
    return trace.get(trace.length - 1, Field.op) === Op.wake ? 'ok' : 'timed-out';
  }

  sleep({ words, at, value, subject, holder }: Sleep, timeoutMs: number, recheckMs: number): void {
    try {
      this.wait(this.#targetOf(words as unknown as View, at), value, timeoutMs, recheckMs);
    } catch (thrown) {
      if (this.#stage.read(Run.annotate) === 1) {
        // The lock may have changed hands since the sleep began. Reading it here is not a step.
        const ownerId = runUnhosted(() => (subject as { owner?: number }).owner);
        this.#notes.awaited ??= { label: subject.label, holderId: holder, ownerId };
      }
      throw thrown;
    }
  }

  notify(target: Target, count: number): number {
    const address = this.#addressOf(target);
    this.#stopSpinning();
    this.#point(Op.notify, address, target.view.BYTES_PER_ELEMENT);
    let woken = 0;
    let mask = 0;
    for (; woken < count; woken++) {
      const sleeper = this.#stage.sleepers.wakeFirst(address);
      if (sleeper === NOBODY) break;
      mask |= 1 << sleeper;
    }
    if (woken > 0) this.#watch.clear();
    this.#record(count, mask, woken);
    return woken;
  }

  now(): number {
    const { sleepers, trace } = this.#stage;
    const nowMs = this.#clock.read(sleepers.clockMs);
    if (this.#unwinding) return nowMs;
    trace.mark(nowMs > sleepers.clockMs ? Flag.movesClock : Flag.readsClock);
    sleepers.advanceTo(nowMs);
    return nowMs;
  }

  killed(): number {
    if (!this.#unwinding) this.#stage.trace.mark(Flag.readsDeaths);
    return this.#stage.read(Run.killed);
  }

  answered(method: string, value: unknown): void {
    if (this.#stage.read(Run.annotate) !== 1 || this.#unwinding) return;
    noteAnswer(this.#notes, this.#stage.trace.length - 1, method, value);
  }

  #targetOf(view: View, index: number): Target {
    return { view, index, address: this.locate(view) + index * view.BYTES_PER_ELEMENT };
  }

  #addressOf({ address }: Target): number {
    return address >= 0 ? address : this.refuse(unknownBuffer(this.who, currentCallSite()));
  }

  #perform(op: number, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value {
    const stage = this.#stage;
    const { view, index } = target;
    const address = this.#addressOf(target);
    if (this.#spinsLeft !== undefined && !this.#unwinding) {
      const probe = this.#watch.find(op, target, operand, replacement);
      if (probe && this.#spinsLeft > 0) {
        this.#spinsLeft--;
        probe.count++;
        stage.trace.set(Field.repeats, stage.trace.get(stage.trace.length - 1, Field.repeats) + 1);
        return native(view, index, operand, replacement);
      }
      if (probe) this.#setAside();
      else this.#stopSpinning();
    }
    this.#point(op, address, view.BYTES_PER_ELEMENT);

    const before = view[index];
    const result = native(view, index, operand, replacement);
    const isUnchanged = Object.is(before, view[index]);
    this.#record(operand, replacement, result);
    const isRead = op === Op.load || op === Op.read || op === Op.wait;
    if (!isRead && (op !== Op.compareExchange || !isUnchanged || before === operand)) stage.trace.mark(Flag.writes);
    if (!isUnchanged) this.#watch.clear();
    else if (this.#watch.note(op, target, operand, replacement) > stage.read(Run.unroll)) {
      this.#spinsLeft = stage.limits.maxSpins * (this.#onLastChance ? LAST_CHANCE_FACTOR : 1);
    }
    return result;
  }

  /** Leaves the thread out of the running until something that it reads has changed. */
  #setAside(): void {
    const stage = this.#stage;
    stage.trace.mark(Flag.spins);
    stage.set(this.#thread, Actor.status, this.#onLastChance ? Status.stuck : Status.spinning);
    this.#watch.publish(stage, this.#memory, this.#thread);
    this.#spinsLeft = undefined;
  }

  /** If the thread was spinning, its loop has just ended with no help from another thread. */
  #stopSpinning(): void {
    if (this.#spinsLeft === undefined || this.#unwinding) return;
    const { trace, run } = this.#stage;
    this.#spinsLeft = undefined;
    if (trace.get(trace.length - 1, Field.repeats) === 0) return;
    run[Run.unrollNeeded] = Math.max(run[Run.unrollNeeded] as number, this.#watch.highestCount);
  }

  /** Announces an operation, and returns once it is this thread's turn to do it, as the newest step of the trace. */
  #point(op: number, address: number, size: number): void {
    if (this.#unwinding) throw UNWIND;
    const stage = this.#stage;
    const thread = this.#thread;
    stage.intend(thread, op, address, size);
    const next = this.#referee.next();
    if (next !== thread) {
      stage.baton.pass(next);
      stage.baton.awaitTurn(thread);
      this.#unwinding = stage.read(Run.verdict) !== Verdict.open;
      if (this.#unwinding) throw UNWIND;
    }
    if (stage.read(Run.annotate) === 1) this.#notes.sites.set(stage.trace.length - 1, currentCallSite());

    // A death is news to a spinning thread, just as a changed word is.
    const killed = stage.read(Run.killed);
    const wasSetAside = stage.get(thread, Actor.status) !== Status.active;
    this.#onLastChance = wasSetAside && killed === this.#knownKilled && !this.#watch.isStale();
    if (killed !== this.#knownKilled) this.#watch.clear();
    this.#knownKilled = killed;
    stage.set(thread, Actor.status, Status.active);
  }

  #record(operand: Value | undefined, replacement: Value | undefined, result: Value): void {
    const { trace } = this.#stage;
    trace.set(Field.operand, Number(operand ?? 0));
    trace.set(Field.replacement, Number(replacement ?? 0));
    trace.set(Field.result, Number(result));
  }
}
