// What the threads of a scenario have in common with its `setup` and `check`: an event loop, a clock, ports, and the
// ways in which their code can end.
import { type InputError, toErrorData } from '../../errors.js';
import { createRandom, type Random } from '../../random.js';
import {
  type Access,
  type Agent,
  type AsyncWait,
  AsyncWaits,
  type Between,
  ClockReader,
  drainMicrotasks,
  EventLoop,
  type Interceptor,
  type MemoryMap,
  type Message,
  type NativeAccess,
  type PortOperation,
  type PortTable,
  running,
  TASK_KINDS,
  type Target,
  type Task,
  type Value,
  type View,
  type WaitResult,
  withoutAgent,
} from '../../runtime/internal.js';
import { forgetTasks, mayHaveTasks, type Sleep } from '../../sync/internal.js';
import { addressOfPort, NOWHERE, PORT_BYTES } from '../execution/addresses.js';
import { type Execution, MAX_ASYNC_WAITS, Run, Seen } from '../execution/execution.js';
import { Scheduler } from '../execution/scheduler.js';
import { offerOf } from '../execution/tasks-on-offer.js';
import { Field, Flag, mix, Op } from '../execution/trace.js';
import { nameTask } from '../execution/written-steps.js';
import { notDeterministic, notModelled, sharedPort } from '../scenario/refusals.js';
import { atSite, type CallSite, currentCallSite, isInPackage } from './call-site.js';
import type { MadeBuffer, Mail } from './mail.js';
import { type Awaited, blankNotes, type OperationNote, type TaskNote, type ThreadNotes } from './thread-notes.js';

/** Thrown through a scenario's code to get the thread back once its schedule is over. Every later operation throws too. */
export const UNWIND = Object.freeze(new Error('the explorer has ended this schedule; let this error pass'));

/** What is known about a wait. A primitive's `subject` is asked for its owner only if a report needs that. */
export interface WaitNote extends Awaited {
  readonly subject?: object;
}

export abstract class ScenarioAgent implements Agent, Interceptor {
  abstract readonly isAlone: boolean;
  /** How errors refer to its code. */
  readonly who: string;
  readonly thread: number;
  readonly execution: Execution;
  readonly portTable: PortTable;
  /** False once its part in the schedule is over. */
  isActive = false;
  notes: ThreadNotes = blankNotes();
  protected readonly memory: MemoryMap;
  protected readonly mail: Mail;
  protected readonly scheduler: Scheduler;
  /** Whether the promise that its function returned has yet to settle. */
  protected isPending = false;
  /** The buffers that it has made and that no other thread can have yet. */
  protected unsent: MadeBuffer[] = [];
  /** These two are made on first use in each schedule, since many threads never need them. */
  protected madeLoop: EventLoop | undefined;
  #waits: AsyncWaits<WaitNote> | undefined;
  #clock!: ClockReader;
  /** Stands for the point in the schedule at which it last read the clock. */
  #readAt = 0;
  #random: Random | undefined;

  constructor(execution: Execution, thread: number, who: string, memory: MemoryMap, mail: Mail) {
    this.execution = execution;
    this.thread = thread;
    this.who = who;
    this.memory = memory;
    this.mail = mail;
    this.portTable = execution.ports;
    this.scheduler = new Scheduler(execution, memory);
  }

  abstract locate(view: View): number;
  abstract access(access: Access, native: NativeAccess, target: Target, operand?: Value, replacement?: Value): Value;
  abstract wait(target: Target, expected: Value, timeoutMs: number): WaitResult;
  abstract notify(target: Target, count: number): number;
  /** The blocking sleep of a `chestlock/sync` primitive. */
  abstract sleep(sleep: Sleep, timeoutMs: number, recheckMs: number): void;
  abstract step(operation: PortOperation, port: number, preview?: unknown): number;
  abstract created(buffer: SharedArrayBuffer): void;
  abstract wake(thread: number): void;
  /** Told what a method of a primitive has returned. */
  abstract answered(method: string, value: unknown): void;
  /** The step at which `Atomics.waitAsync` compares. It gives the address to wait on. */
  protected abstract compareAsync(target: Target, expected: Value, timeoutMs: number): number;
  /** Adds a flag to the newest step, if that is this agent's. */
  protected abstract mark(flag: number): void;
  /** Records that the newest step has received what an earlier one sent. */
  abstract follow(step: number): void;
  /** Returns once it is this agent's turn to run a task, or with false if it has no more to run. */
  protected abstract awaitTask(): boolean;
  /** Ends the schedule, because the agent has thrown or been refused. */
  protected abstract end(thrown: unknown, isRefused: boolean): void;

  get loop(): EventLoop {
    if (this.madeLoop === undefined) {
      this.madeLoop = new EventLoop(this.execution.clock);
      this.madeLoop.locate = this.execution.isAnnotating ? currentCallSite : undefined;
    }
    return this.madeLoop;
  }

  /** Runs one of the scenario's functions, and then the tasks of its event loop. */
  protected play(body: () => unknown): void {
    const { execution } = this;
    if (execution.isAnnotating) this.notes = blankNotes();
    this.madeLoop = undefined;
    this.#waits = undefined;
    this.#clock = new ClockReader(execution.clock);
    this.#random = undefined;
    this.#readAt = 0;
    this.unsent = [];
    this.isPending = false;
    this.isActive = true;
    this.memory.forgetPlaced();
    this.mail.messages.clear();
    this.mail.collect();
    if (mayHaveTasks()) forgetTasks();
    running.agent = this;
    this.#runScenarioCode(() => this.#start(body));
    while (this.isActive && this.awaitTask()) this.#runTask();
    running.agent = undefined;
    this.isActive = false;
    if (execution.isAnnotating) this.#noteWhatIsLeft();
  }

  #start(body: () => unknown): void {
    const result = body() as PromiseLike<unknown> | undefined;
    if (typeof result?.then !== 'function') return;
    const { loop } = this;
    this.isPending = true;
    // A closure can keep the promise, and have it settle in a later schedule.
    result.then(
      () => {
        if (this.madeLoop === loop) this.isPending = false;
      },
      (thrown) => this.madeLoop === loop && this.uncaught(thrown),
    );
  }

  /** Stack traces are read only as far as a frame of this name. */
  #runScenarioCode(code: () => void): void {
    try {
      code();
    } catch (thrown) {
      this.uncaught(thrown);
    }
    drainMicrotasks();
    this.madeLoop?.endTask();
  }

  #runTask(): void {
    const { execution, loop, scheduler } = this;
    const { trace } = execution;
    const offer = offerOf(loop.enabled(), execution.clock.nowMs, scheduler.rechecks);
    const index = scheduler.chooseTask(this.thread, offer);
    const task = offer.tasks[index];
    if (!task) {
      this.isActive = false;
      return;
    }
    trace.set(Field.operand, TASK_KINDS.indexOf(task.kind));
    trace.set(Field.result, task.id);
    trace.set(Field.address, task.port === undefined ? (task.address ?? NOWHERE) : addressOfPort(task.port));
    trace.set(Field.size, PORT_BYTES);
    if (execution.isAnnotating) {
      const pickedBy = offer.tasks.length > 1 ? { pickedBy: nameTask(offer.tasks, index) } : {};
      this.annotate({ site: task.origin as CallSite | undefined, label: task.label, ...pickedBy });
    }
    loop.beginTask(task);
    this.#runScenarioCode(() => task.run());
  }

  /** Adds to the note on the newest step. */
  protected annotate(note: OperationNote): void {
    const { step } = this.execution;
    this.notes.steps.set(step, { ...this.notes.steps.get(step), ...note });
  }

  get learnsUsers(): boolean {
    return this.execution.read(Run.isTrial) === 1 && !this.isAlone;
  }

  /** Whether anything keeps the thread alive, apart from listening. */
  protected get hasWork(): boolean {
    return this.isPending || this.madeLoop?.isAlive === true;
  }

  uncaught(thrown: unknown): void {
    if (!this.isActive) return;
    this.isActive = false;
    this.end(thrown, false);
  }

  /** Ends the search with an error that the scenario's code can't catch for good. */
  refuse(error: InputError): never {
    this.#noteRefusal(error);
    throw UNWIND;
  }

  noteUnmodelled(what: string, advice: string): void {
    if (this.isActive) this.#noteRefusal(notModelled(this.who, what, currentCallSite(), advice));
  }

  refuseUnmodelled(what: string, advice: string): never {
    this.noteUnmodelled(what, advice);
    throw UNWIND;
  }

  #noteRefusal(error: InputError): void {
    if (!this.isActive) return;
    this.isActive = false;
    this.notes.refusal = toErrorData(error);
    this.end(error, true);
  }

  trespass(_port: number, owner: number): void {
    this.refuse(sharedPort(this.who, this.execution.names[owner] as string, currentCallSite()));
  }

  store(port: number, index: number, message: Message): void {
    try {
      this.mail.store(port, index, message, this.unsent);
    } catch {
      this.refuseUnmodelled('transferred a real port, stream or handle', 'send only data, buffers and its own ports');
    }
    this.unsent = [];
  }

  closePort(port: number, stamp: number, state?: 'carried' | 'delivering'): void {
    const hasCarried = this.portTable.close(port, stamp, (thread) => this.wake(thread), state === 'delivering');
    if (state === 'carried' || hasCarried) this.mark(Flag.closesCarried);
  }

  listensForClose(): void {
    if (this.loop.hasBegunTasks) this.execution.note(Seen.lateCloseListener);
  }

  fetch(port: number, index: number): Message {
    const message = this.mail.fetch(port, index);
    this.follow(message.stamp);
    return message;
  }

  now(): number {
    this.execution.note(Seen.clock);
    return this.readClock();
  }

  /** As `now`, for the library's locks, which are right however time passes. */
  readClock(): number {
    const { clock } = this.execution;
    const beforeMs = clock.nowMs;
    const nowMs = this.#clock.read(this.#sinceLastReading());
    this.mark(nowMs > beforeMs ? Flag.movesClock : Flag.readsClock);
    return nowMs;
  }

  dependOnClock(): void {
    this.mark(Flag.readsClock);
    this.execution.note(Seen.timer);
  }

  /** A package mostly draws ids, which don't matter. The scenario's own draws could, and no search would vary them. */
  random(caller: string): number {
    if (!isInPackage(caller)) {
      const advice = "if its value doesn't matter, set Math.random = () => 0.5 in the module, or mock it in the test";
      this.refuse(notDeterministic(`${this.who} called Math.random()${atSite(currentCallSite())}; ${advice}`));
    }
    this.execution.note(Seen.random);
    this.#random ??= createRandom(this.thread);
    return this.#random.next();
  }

  drawsEntropy(): void {
    if (!this.isAlone) this.execution.note(Seen.entropy);
  }

  /** The mask of killed threads. */
  killed(): number {
    this.mark(Flag.readsDeaths);
    return this.execution.read(Run.killed);
  }

  anyTime(label: string | undefined, settle: () => void): void {
    this.loop.add({ kind: 'anyTime', keepsAlive: true, label, run: settle });
  }

  reach(label: string): void {
    const index = this.execution.settings.mustReach.indexOf(label);
    if (index >= 0 && this.isActive) this.execution.reached[index] = 1;
  }

  waitAsync(target: Target, expected: Value, timeoutMs: number): AsyncWait {
    const address = this.compareAsync(target, expected, timeoutMs);
    if (target.view[target.index] !== expected) return { async: false, value: 'not-equal' };
    if (timeoutMs === 0) return { async: false, value: 'timed-out' };
    const about = {
      address,
      size: target.view.BYTES_PER_ELEMENT,
      expected: String(expected),
      site: this.loop.locate?.() as CallSite | undefined,
    };
    const never = Number.POSITIVE_INFINITY;
    return { async: true, value: new Promise((settle) => this.#addWait(about, timeoutMs, never, true, settle)) };
  }

  /** The async sleep of a `chestlock/sync` primitive. */
  sleepAsync(sleep: Sleep, timeoutMs: number, recheckMs: number, wake: () => void): void {
    const address = this.compareAsync(this.targetOf(sleep), sleep.value, timeoutMs);
    if (sleep.words[sleep.at] !== sleep.value || timeoutMs <= 0) this.nextTurn(wake);
    else this.#addWait(this.describeSleep(sleep, address), timeoutMs, recheckMs, false, wake);
  }

  /** A primitive's timer. Unlike a scenario's, it is in no order with other timers. */
  startTimer(timeoutMs: number, recheckMs: number, wake: () => void): () => void {
    const { loop } = this;
    const task = loop.add({
      kind: 'timeout',
      keepsAlive: true,
      ...this.#alarmsAfter(timeoutMs, recheckMs),
      run: wake,
    });
    return () => loop.remove(task);
  }

  nextTurn(wake: () => void): void {
    this.loop.add({ kind: 'immediate', keepsAlive: true, run: wake });
  }

  protected targetOf({ words, at }: Sleep): Target {
    const view = words as unknown as View;
    return { view, index: at, address: this.locate(view) + at * view.BYTES_PER_ELEMENT };
  }

  protected describeSleep({ subject, holder }: Sleep, address: number): WaitNote {
    return { address, subject, holderId: holder, site: this.loop.locate?.() as CallSite | undefined };
  }

  protected noteAwaited({ subject, ...awaited }: WaitNote): void {
    // The lock may have changed hands since the wait began. Reading it here is not a step.
    const primitive = subject as { label: string; owner?: number } | undefined;
    const ownerId = withoutAgent(() => primitive?.owner);
    this.notes.awaited.push({ ...awaited, ...(primitive && { label: primitive.label, ownerId }) });
  }

  #sinceLastReading(): Between {
    const { trace, step } = this.execution;
    const repeats = step < 0 ? 0 : trace.get(step, Field.repeats);
    const isAtSamePoint = this.#readAt === mix(step, repeats);
    this.#readAt = mix(step, repeats);
    if (isAtSamePoint || step < 0) return 'nothing';
    return repeats === 0 && (trace.has(step, Flag.writes) || trace.get(step, Field.op) === Op.task) ? 'work' : 'looks';
  }

  #alarmsAfter(timeoutMs: number, recheckMs: number): { dueMs: number; recheckMs: number } {
    const { clock, settings } = this.execution;
    if (Number.isFinite(timeoutMs) || settings.maxKills > 0) this.mark(Flag.readsClock);
    return { dueMs: clock.deadlineAfter(timeoutMs), recheckMs: clock.deadlineAfter(recheckMs) };
  }

  #addWait(
    about: WaitNote,
    timeoutMs: number,
    recheckMs: number,
    keepsAlive: boolean,
    settle: (result: 'ok' | 'timed-out') => void,
  ): void {
    this.mark(Flag.sleeps);
    const request = { address: about.address, ...this.#alarmsAfter(timeoutMs, recheckMs), keepsAlive, about, settle };
    const { thread, execution, loop } = this;
    this.#waits ??= new AsyncWaits(thread, execution.queues, loop, (step, id) => this.#onNotified(step, id));
    if (this.#waits.add(request)) return;
    this.refuseUnmodelled(`had more than ${MAX_ASYNC_WAITS} calls of waitAsync pending`, 'make the scenario smaller');
  }

  /** Which waits a task settles is part of what tells it from another. */
  #onNotified(step: number, id: number): void {
    const { trace } = this.execution;
    trace.set(Field.replacement, mix(trace.get(this.execution.step, Field.replacement), id));
    this.follow(step);
  }

  #noteWhatIsLeft(): void {
    const { execution, loop } = this;
    for (const { about } of this.#waits?.pending ?? []) this.noteAwaited(about);
    const { tasks } = offerOf(loop.enabled(), execution.clock.nowMs, this.scheduler.rechecks);
    const noteOf = (task: Task): TaskNote => {
      const { kind, label, port, origin } = task;
      const pickedBy = tasks.includes(task) ? nameTask(tasks, tasks.indexOf(task)) : undefined;
      return { kind, label, port, site: origin as CallSite | undefined, pickedBy };
    };
    this.notes.tasks = loop.pending.map(noteOf);
  }
}
