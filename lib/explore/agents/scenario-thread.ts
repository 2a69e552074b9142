import { inspect, types } from 'node:util';
import { toErrorData } from '../../errors.js';
import {
  type Access,
  addressesFor,
  BLOCKING,
  isAccessByNode,
  type MemoryMap,
  type Message,
  type NativeAccess,
  PASS_THROUGH,
  type PortOperation,
  running,
  type Target,
  type Value,
  type View,
  type WaitResult,
  withoutAgent,
} from '../../runtime/internal.js';
import type { Sleep } from '../../sync/internal.js';
import { addressOfPort, madeBytesEach, madeMemoryOf, NOWHERE, PORT_BYTES } from '../execution/addresses.js';
import { type Execution, PlainSteps, Run, Seen, Status, ThreadWord, Verdict } from '../execution/execution.js';
import { Field, Flag, Op } from '../execution/trace.js';
import { observation } from '../instrument/observer.js';
import { unknownBuffer } from '../scenario/refusals.js';
import { currentCallSite } from './call-site.js';
import type { Mail } from './mail.js';
import { type AccessingThread, PlainAccesses } from './plain-accesses.js';
import { ScenarioAgent, UNWIND, type WaitNote } from './scenario-agent.js';
import { Spinning } from './spinning.js';
import { hasOnlyTimers, hasTimers, ThreadEnd } from './thread-end.js';
import { blankNotes, noteAnswer, type ThreadNotes } from './thread-notes.js';

/** Where memory that isn't the scenario's appears to be. It is far enough down for every index to stay below 0. */
const UNKNOWN = -(2 ** 40);
const LONGEST_PREVIEW = 40;

export interface ThreadSetup {
  readonly thread: number;
  readonly body: (thread: ScenarioThread) => unknown;
  readonly memory: MemoryMap;
  readonly mail: Mail;
  /** Set for a function scenario, which is the only thread and shares a real thread with the executor. */
  readonly isInCaller?: boolean;
}

/** Runs one thread of a scenario, schedule after schedule, and turns each of its operations into a step. */
export class ScenarioThread extends ScenarioAgent implements AccessingThread {
  override readonly isAlone = false;
  readonly #body: (thread: ScenarioThread) => unknown;
  readonly #isInCaller: boolean;
  readonly #spinning: Spinning;
  readonly #plain: PlainAccesses;
  readonly #end = new ThreadEnd();
  /** What `locate` gave for each buffer that isn't the scenario's. */
  readonly #strangers = new WeakMap<ArrayBufferLike, number>();
  #madeBytes = 0;
  #hasFinished = false;

  constructor(execution: Execution, { thread, body, memory, mail, isInCaller = false }: ThreadSetup) {
    super(execution, thread, isInCaller ? 'the scenario' : `thread "${execution.names[thread]}"`, memory, mail);
    this.#body = body;
    this.#isInCaller = isInCaller;
    this.#spinning = new Spinning(execution, memory, thread);
    this.#plain = new PlainAccesses(this);
  }

  /** Blocks, taking part in every schedule, until the search is over. */
  serve(): ThreadNotes {
    const { execution } = this;
    let begun = 0;
    while (execution.handOver.awaitTurn(this.thread) !== 'stopped') {
      begun = execution.read(Run.begun);
      execution.handOver.pass(this.runSchedule());
    }
    // A thread that never started in the last schedule has nothing to say about it.
    return begun === execution.read(Run.begun) ? this.notes : blankNotes();
  }

  /** Plays its part in one schedule, and gives the thread that is next. */
  runSchedule(): number {
    const { execution } = this;
    this.#madeBytes = 0;
    this.#hasFinished = false;
    this.#end.reset();
    this.#spinning.reset();
    this.#plain.endSpin();
    execution.run[Run.entered] = execution.read(Run.entered) | (1 << this.thread);
    if (!this.#isInCaller) observation.observer = this.#plain;
    this.play(() => this.#body(this));
    observation.observer = undefined;
    execution.run[Run.entered] = execution.read(Run.entered) & ~(1 << this.thread);
    return this.scheduler.next();
  }

  protected override end(thrown: unknown, isRefused: boolean): void {
    const { execution } = this;
    execution.run[Run.verdict] = isRefused ? Verdict.refused : Verdict.threw;
    execution.run[Run.culprit] = this.thread;
    if (execution.isAnnotating && !isRefused) this.notes.error = toErrorData(thrown);
  }

  protected override awaitTask(): boolean {
    const { execution, thread, madeLoop: loop, hasWork } = this;
    this.#spinning.interrupt();
    this.#spinning.forget();
    // The caller's thread outlives the scenario.
    const ends = !loop || (this.#isInCaller ? !hasWork && hasOnlyTimers(loop) : this.#end.prepare(loop, hasWork));
    if (ends && loop && hasTimers(loop)) execution.note(Seen.droppedTimer);
    if (ends && !this.#isInCaller && !this.#closePorts()) return false;
    if (!hasWork && (!this.#hasFinished || ends)) {
      this.mark(Flag.finishes);
      execution.run[Run.idleRechecks] = 0;
    }
    this.#hasFinished ||= !hasWork;
    if (ends) {
      execution.set(thread, ThreadWord.status, Status.ended);
      return false;
    }

    let hasTask = false;
    let soonestMs = Number.POSITIVE_INFINITY;
    let recheckMs = Number.POSITIVE_INFINITY;
    for (const task of loop.enabled()) {
      if (!hasWork && task.kind === 'immediate') execution.note(Seen.idleImmediate);
      hasTask ||= task.dueMs === undefined;
      soonestMs = Math.min(soonestMs, task.dueMs ?? soonestMs);
      recheckMs = Math.min(recheckMs, task.recheckMs ?? recheckMs);
    }
    this.mark(Flag.idles);
    execution.queues.setAlarms(thread, soonestMs, recheckMs);
    execution.set(thread, ThreadWord.hasTask, Number(hasTask));
    execution.set(thread, ThreadWord.status, hasWork ? Status.idle : Status.listening);
    return this.#awaitTurn(Op.task, NOWHERE, 0);
  }

  /** A worker's ports close as it ends. It returns false if the schedule is over first. */
  #closePorts(): boolean {
    const { execution, portTable } = this;
    for (const port of portTable.openPortsOf(this.thread)) {
      if (!this.#awaitTurn(Op.close, addressOfPort(port & ~1), 2 * PORT_BYTES)) return false;
      this.mark(Flag.writes);
      execution.trace.set(Field.operand, port);
      if (execution.isAnnotating) this.annotate({ label: 'as the thread ends' });
      this.closePort(port, execution.step);
    }
    return true;
  }

  override locate(view: View): number {
    const start = this.#startOf(view.buffer);
    return start < 0 ? start : start + view.byteOffset;
  }

  plainStartOf(buffer: ArrayBufferLike, writes: boolean): number | undefined {
    if (this.execution.buffers.has(buffer) || running.agent !== this) return undefined;
    const start = this.#startOf(buffer);
    if (start !== PASS_THROUGH && !this.isActive) throw UNWIND;
    // Each worker has its own copy of a module, so a buffer of the module's only looks shared.
    if (start === UNKNOWN && writes && this.execution.settings.plainSteps !== PlainSteps.tracked)
      this.#addressOf(start);
    return start < 0 ? undefined : start;
  }

  override created(buffer: SharedArrayBuffer): void {
    const { threads } = this.execution;
    const address = madeMemoryOf(this.thread, threads) + this.#madeBytes;
    this.#madeBytes += addressesFor(buffer);
    if (this.#madeBytes > madeBytesEach(threads)) {
      this.refuseUnmodelled(
        `made more than ${madeBytesEach(threads)} bytes of shared memory`,
        'make the scenario smaller',
      );
    }
    this.memory.place(buffer, address);
    this.unsent.push({ buffer, address });
    if (this.execution.isAnnotating) this.notes.made.push({ buffer, address });
  }

  override access(access: Access, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value {
    return this.perform(Op[access], native, target, operand, replacement);
  }

  perform(op: number, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value {
    const { view, index } = target;
    const address = this.#addressOf(target.address);
    if (this.isActive && this.#spinning.absorbs(op, target, operand, replacement)) {
      return native(view, index, operand, replacement);
    }
    this.#point(op, address, view.BYTES_PER_ELEMENT);

    const before = view[index];
    const result = native(view, index, operand, replacement);
    const isUnchanged = Object.is(before, view[index]);
    this.#record(operand, replacement, result);
    const isRead = op === Op.load || op === Op.read || op === Op.wait || op === Op.waitAsync;
    const hasFailed = op === Op.compareExchange && isUnchanged && !isExpected(view, before as Value, operand as Value);
    if (!isRead && !hasFailed) this.mark(Flag.writes);
    if (isUnchanged) this.#spinning.noteNoEffect(op, target, operand, replacement);
    else this.#spinning.forget();
    return result;
  }

  performMethod(op: number, address: number, size: number, method: string): void {
    this.#spinning.interrupt();
    this.#spinning.forget();
    this.#point(op, address, size);
    if (op === Op.write) this.mark(Flag.writes);
    if (this.execution.isAnnotating) this.annotate({ label: method });
  }

  override wait(target: Target, expected: Value, timeoutMs: number, recheckMs?: number): WaitResult {
    const { view, index } = target;
    // A timed wait on memory of its own is how a thread sleeps.
    const isOwn = target.address < 0 || this.unsent.some(({ buffer }) => buffer === view.buffer);
    const isPause = isOwn && Number.isFinite(timeoutMs);
    const address = isPause ? NOWHERE : this.#addressOf(target.address);
    if (!isPause && timeoutMs === 0) {
      return this.perform(Op.wait, compare, target, expected, 0) === expected ? 'timed-out' : 'not-equal';
    }
    this.#spinning.interrupt();
    this.#point(Op.wait, address, view.BYTES_PER_ELEMENT);
    this.#record(expected, timeoutMs, view[index] as Value);
    if (view[index] !== expected) return 'not-equal';
    if (timeoutMs === 0) return 'timed-out';

    const { queues, clock, trace } = this.execution;
    this.#spinning.forget();
    this.mark(Number.isFinite(timeoutMs) || recheckMs !== undefined ? Flag.sleeps | Flag.readsClock : Flag.sleeps);
    queues.sleep(
      this.thread,
      address,
      clock.deadlineAfter(timeoutMs),
      clock.nowMs + (recheckMs ?? Number.POSITIVE_INFINITY),
    );
    if (!this.#awaitTurn(Op.wake, NOWHERE, 0)) {
      if (recheckMs === undefined)
        this.#noteLeftWaiting({
          address,
          size: target.view.BYTES_PER_ELEMENT,
          expected: String(expected),
          site: undefined,
        });
      throw UNWIND;
    }
    return trace.get(this.execution.step, Field.op) === Op.wake ? 'ok' : 'timed-out';
  }

  override sleep(sleep: Sleep, timeoutMs: number, recheckMs: number): void {
    const target = this.targetOf(sleep);
    const wasActive = this.isActive;
    try {
      this.wait(target, sleep.value, timeoutMs, recheckMs);
    } catch (thrown) {
      if (wasActive) this.#noteLeftWaiting(this.describeSleep(sleep, target.address));
      throw thrown;
    }
  }

  protected override compareAsync(target: Target, expected: Value, timeoutMs: number): number {
    const { view, index, address } = target;
    // A call that returns at once can be a turn of a spin loop. One that waits is a step, however often it is made.
    if (timeoutMs > 0) {
      this.#spinning.interrupt();
      this.#spinning.forget();
    }
    this.perform(Op.waitAsync, compare, { view, index, address }, expected, timeoutMs);
    return address;
  }

  override notify(target: Target, count: number): number {
    const { execution } = this;
    const address = this.#addressOf(target.address);
    this.#spinning.interrupt();
    this.#point(Op.notify, address, target.view.BYTES_PER_ELEMENT);
    let sleepers = 0;
    let withTasks = 0;
    const woken = execution.queues.notify(address, count, execution.step, (thread, waiter) => {
      if (waiter === BLOCKING) sleepers |= 1 << thread;
      else {
        withTasks |= 1 << thread;
        this.wake(thread);
      }
    });
    if (woken > 0) this.#spinning.forget();
    if (withTasks !== 0) this.mark(Flag.wakesTask);
    this.#record(count, sleepers, woken);
    execution.trace.set(Field.woken, sleepers | withTasks);
    return woken;
  }

  override step(operation: PortOperation, port: number, sent?: unknown): number {
    const { execution } = this;
    this.#spinning.interrupt();
    this.#spinning.forget();
    // Closing touches both ports of the channel, which are neighbours.
    if (operation === 'close') this.#point(Op.close, addressOfPort(port & ~1), 2 * PORT_BYTES);
    else this.#point(Op[operation], addressOfPort(port), PORT_BYTES);
    if (operation === 'receive') execution.trace.set(Field.result, Number(execution.ports.queued(port) > 0));
    else this.mark(Flag.writes);
    execution.trace.set(Field.operand, port);
    if (execution.isAnnotating && operation === 'post') this.annotate({ label: preview(sent) });
    return execution.step;
  }

  override fetch(port: number, index: number): Message {
    const message = super.fetch(port, index);
    if (this.execution.isAnnotating) this.annotate({ label: preview(message.value) });
    return message;
  }

  override wake(thread: number): void {
    this.execution.set(thread, ThreadWord.hasTask, 1);
  }

  override answered(method: string, value: unknown): void {
    if (this.execution.isAnnotating && this.isActive) noteAnswer(this.notes, this.execution.step, method, value);
  }

  protected override mark(flag: number): void {
    if (this.isActive) this.execution.trace.mark(flag);
  }

  override follow(step: number): void {
    this.#plain.follow(step);
  }

  /** A buffer's first address, or `PASS_THROUGH` for one of Node's, or `UNKNOWN`. */
  #startOf(buffer: ArrayBufferLike): number {
    const known = this.memory.startOf(buffer) ?? this.#strangers.get(buffer);
    if (known !== undefined) return known;
    const isShared = types.isSharedArrayBuffer(buffer);
    const twin = isShared ? this.memory.probe(buffer) : undefined;
    if (twin !== undefined) return twin;
    const isOutside = isAccessByNode() || (this.#isInCaller && !isShared);
    if (this.#isInCaller && !isOutside) {
      // A closure may use any memory, since no other thread is there to disagree on its address.
      this.created(buffer as SharedArrayBuffer);
      return this.#startOf(buffer);
    }
    this.#strangers.set(buffer, isOutside ? PASS_THROUGH : UNKNOWN);
    return this.#startOf(buffer);
  }

  #addressOf(address: number): number {
    return address >= 0 ? address : this.refuse(unknownBuffer(this.who, currentCallSite()));
  }

  #noteLeftWaiting(note: WaitNote): void {
    if (this.execution.isAnnotating) this.noteAwaited({ ...note, site: currentCallSite() });
  }

  /** Returns once it is this thread's turn to do an operation, as the newest step. It throws if the schedule is over. */
  #point(op: number, address: number, size: number): void {
    if (!this.isActive || !this.#awaitTurn(op, address, size)) throw UNWIND;
  }

  #awaitTurn(op: number, address: number, size: number): boolean {
    const { execution, thread } = this;
    const site = execution.isAnnotating && op !== Op.task ? currentCallSite() : undefined;
    if (execution.isAnnotating) this.notes.next = site;
    if (op !== Op.read) this.#plain.endSpin();
    execution.intend(thread, op, address, size);
    const next = this.scheduler.next();
    if (next !== thread) {
      if (!this.#isInCaller) {
        execution.handOver.pass(next);
        execution.handOver.awaitTurn(thread);
      }
      this.isActive = execution.read(Run.verdict) === Verdict.open;
      if (!this.isActive) return false;
      this.mail.collect();
    }
    if (site) this.annotate({ site });
    this.#spinning.resume();
    execution.set(thread, ThreadWord.status, Status.active);
    return true;
  }

  #record(operand: Value | undefined, replacement: Value | undefined, result: Value): void {
    const { trace, isAnnotating } = this.execution;
    // A closure's memory isn't reset, so a lock's counters there differ in two runs of one schedule, to no effect.
    if (!this.#isInCaller) {
      trace.set(Field.operand, Number(operand ?? 0));
      trace.set(Field.replacement, Number(replacement ?? 0));
      trace.set(Field.result, Number(result));
    }
    if (isAnnotating)
      this.annotate({ operand: String(operand), replacement: String(replacement), result: String(result) });
  }
}

const compare: NativeAccess = (view, index) => view[index] as Value;

/** Whether `compareExchange` found what it expected, which it first cuts to the element's width. */
function isExpected({ BYTES_PER_ELEMENT }: View, found: Value, expected: Value): boolean {
  if (typeof found === 'bigint') return BigInt.asUintN(64, found) === BigInt.asUintN(64, BigInt(expected));
  return (found ^ (expected as number)) << (32 - 8 * BYTES_PER_ELEMENT) === 0;
}

/** A message in short. */
function preview(value: unknown): string {
  const options = { depth: 1, breakLength: Number.POSITIVE_INFINITY, customInspect: false, maxArrayLength: 4 };
  const text = withoutAgent(() => inspect(value, options)).replace(/\s+/g, ' ');
  return text.length > LONGEST_PREVIEW ? `${text.slice(0, LONGEST_PREVIEW)}...` : text;
}
