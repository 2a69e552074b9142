import { type MemoryMap, NOBODY, PortWord, peerOf, type Task } from '../../runtime/internal.js';
import { CHOOSERS } from '../searches/choosers.js';
import type { ChoicePoint, Chooser } from '../searches/search.js';
import { NOWHERE } from './addresses.js';
import {
  choicesOf,
  includes,
  lowest,
  Move,
  members,
  moveOf,
  taskChoice,
  taskIndexOf,
  threadOfChoice,
} from './choice.js';
import { type Execution, Run, Seen, Status, ThreadWord, Verdict } from './execution.js';
import { isWatchChanged } from './spin-watch.js';
import { alarmOf, type Offer } from './tasks-on-offer.js';
import { Field, Flag, Op } from './trace.js';
import { findTask, parseStep, type WrittenStep } from './written-steps.js';

/** After this many rechecks for each thread with nothing else to run, sleepers are taken to sleep for ever. */
const IDLE_RECHECKS_PER_THREAD = 16;

/**
 * Decides, at a scheduling point, who runs next, and records it as a step. Each thread has a scheduler, and the thread
 * that has the turn asks its own.
 *
 * Going on with the current thread is free, and so is any choice once that can't go on or is between two tasks. Time
 * passes by itself only when nothing can run, and then up to the nearest deadline. Any other choice, of a thread, a
 * timeout or a late wake-up, is a preemption.
 */
export class Scheduler {
  /** What choosers are shown. */
  readonly point: ChoicePoint;
  readonly #execution: Execution;
  readonly #memory: MemoryMap;
  readonly #written: readonly WrittenStep[];
  // Masks of threads, as `#survey` last found them.
  #alive = 0;
  /** Those that have work left. */
  #unfinished = 0;
  #ready = 0;
  #spinning = 0;
  /** Those that would wake by themselves, and of these the first. */
  #timed = 0;
  #due = 0;
  /** Those that were notified before their deadline. */
  #late = 0;

  constructor(execution: Execution, memory: MemoryMap) {
    const { threads, random, scratch, names, settings } = execution;
    this.#execution = execution;
    this.#memory = memory;
    this.#written = settings.steps?.map((text) => parseStep(text, names) as WrittenStep) ?? [];
    this.point = {
      threads,
      random,
      scratch,
      step: () => execution.trace.length,
      current: () => execution.read(Run.current),
      conflict: (one, other) => conflict(execution, one, other),
    };
  }

  /** Whether waiters look for dead threads. They do only after a kill, or their looks would cover up a lost wake-up. */
  get rechecks(): boolean {
    const execution = this.#execution;
    return (
      execution.read(Run.killed) !== 0 &&
      execution.read(Run.idleRechecks) < IDLE_RECHECKS_PER_THREAD * execution.threads
    );
  }

  /** Records the next step and returns the thread that must take it: the executor if the schedule is over. */
  next(): number {
    const execution = this.#execution;
    while (execution.read(Run.verdict) === Verdict.open) {
      this.#survey();
      const current = execution.read(Run.current);
      const goesOn = current !== NOBODY && includes(this.#ready, current) && !execution.isBetweenTasks(current);
      const free = goesOn ? 1 << current : this.#ready || this.#due || this.#spinning;
      if (free === 0) execution.run[Run.verdict] = this.#verdictAtRest();
      else if (execution.trace.length >= execution.settings.maxSteps) execution.run[Run.verdict] = Verdict.stepLimit;
      else {
        const costly = (this.#ready | this.#timed) & ~free;
        const choice = this.#followScript(free | costly) ?? this.#followWritten(free | costly) ?? this.#choose(free);
        if (execution.read(Run.verdict) !== Verdict.open) break;
        this.#record(choice, free, costly);
        if (moveOf(choice) !== Move.kill) return threadOfChoice(choice);
      }
    }
    return execution.executor;
  }

  /**
   * Chooses among the tasks of the thread that has just been given a step, and records that. It returns the task's
   * index, or -1 if the schedule is over instead.
   */
  chooseTask(thread: number, offer: Offer): number {
    const execution = this.#execution;
    const { trace } = execution;
    const isCheck = thread === execution.executor;
    const wanted = isCheck ? undefined : this.#writtenTask();
    let index = wanted === undefined ? 0 : findTask(offer.tasks, wanted);
    if (index < 0) return this.#refuseWritten(execution.read(Run.stepsAt) - 1);
    if (offer.tasks.length > 1 || isCheck) {
      if (wanted === undefined) index = this.#followScriptToTask(thread, offer) ?? this.#pickTask(offer);
      if (!isCheck) trace.set(Field.op, Op.offer);
      trace.append();
      trace.set(Field.thread, thread);
      trace.set(Field.move, moveOf(taskChoice(thread, index)));
      trace.set(Field.op, Op.task);
      trace.set(Field.address, NOWHERE);
      trace.set(Field.free, offer.tasks.length);
      trace.set(Field.costly, offer.free);
    }
    const task = offer.tasks[index] as Task;
    const isAllQuiet = execution.read(Run.wasQuiet) === 1;
    if (task.dueMs !== undefined) this.#passTime(alarmOf(task, this.rechecks), task.dueMs, isAllQuiet);
    return index;
  }

  /** The masks of the threads that can take a step now, and of those that can once time has passed. */
  look(): { readonly ready: number; readonly timed: number } {
    this.#survey();
    return { ready: this.#ready | this.#spinning, timed: this.#timed };
  }

  #survey(): void {
    const execution = this.#execution;
    const { queues } = execution;
    let soonest = Number.POSITIVE_INFINITY;
    this.#alive = this.#unfinished = this.#ready = this.#spinning = this.#timed = this.#due = this.#late = 0;
    for (let thread = 0; thread < execution.threads; thread++) {
      const status = execution.get(thread, ThreadWord.status);
      if (status === Status.ended) continue;
      const bit = 1 << thread;
      const isBetweenTasks = status === Status.idle || status === Status.listening;
      this.#alive |= bit;
      if (status !== Status.listening) this.#unfinished |= bit;
      if (isBetweenTasks && execution.get(thread, ThreadWord.hasTask) === 1) this.#ready |= bit;
      else if (isBetweenTasks || queues.isAsleep(thread)) {
        const alarm = this.#alarmOf(thread);
        if (alarm === Number.POSITIVE_INFINITY) continue;
        this.#timed |= bit;
        if (alarm <= soonest) this.#due = alarm < soonest ? bit : this.#due | bit;
        soonest = Math.min(soonest, alarm);
      } else if (execution.get(thread, ThreadWord.op) === Op.wake) {
        const deadline = queues.deadlineOf(thread);
        this.#ready |= bit;
        if (Number.isFinite(deadline) && deadline > execution.clock.nowMs) this.#late |= bit;
      } else if (status === Status.active || isWatchChanged(execution, this.#memory, thread)) this.#ready |= bit;
      else if (status === Status.spinning) this.#spinning |= bit;
    }
    // Timers that keep nothing alive fire only while something else does.
    if ((this.#unfinished | this.#ready) !== 0 || this.#timed === 0) return;
    this.#timed = this.#due = 0;
    execution.note(Seen.droppedTimer);
    execution.trace.mark(Flag.dropsTimer);
  }

  /** When a thread that sleeps or is idle wakes by itself. */
  #alarmOf(thread: number): number {
    const { queues } = this.#execution;
    return this.rechecks ? Math.min(queues.deadlineOf(thread), queues.recheckOf(thread)) : queues.deadlineOf(thread);
  }

  #verdictAtRest(): Verdict {
    const execution = this.#execution;
    const { ports } = execution;
    const isAwaited = (port: number): boolean => ports.get(peerOf(port), PortWord.hearsClose) === 1;
    if (execution.read(Run.isTrial) === 0 && ports.all().some((port) => isAwaited(port) && ports.isStray(port)))
      execution.note(Seen.strayPort);
    if (this.#unfinished === 0) return Verdict.finished;
    const spins = members(this.#unfinished).some((thread) => execution.get(thread, ThreadWord.status) === Status.stuck);
    return spins ? Verdict.livelock : Verdict.deadlock;
  }

  #isPossible(choice: number, runnable: number): boolean {
    const move = moveOf(choice);
    const able =
      move === Move.run ? runnable : move === Move.kill ? this.#alive : move === Move.wakeLate ? this.#late : 0;
    return includes(able, threadOfChoice(choice));
  }

  #followScript(runnable: number): number | undefined {
    const execution = this.#execution;
    for (let at = execution.read(Run.scriptAt); at < execution.read(Run.scriptLength); at++) {
      const choice = execution.script[at] as number;
      execution.run[Run.scriptAt] = at + 1;
      if (this.#isPossible(choice, runnable)) return choice;
    }
    return undefined;
  }

  #followScriptToTask(thread: number, { tasks }: Offer): number | undefined {
    const execution = this.#execution;
    const at = execution.read(Run.scriptAt);
    if (at === execution.read(Run.scriptLength)) return undefined;
    const choice = execution.script[at] as number;
    // An edited script may have no choice for this offer, or one that is no longer in it.
    if (choice < Move.firstTask || threadOfChoice(choice) !== thread) return 0;
    execution.run[Run.scriptAt] = at + 1;
    return taskIndexOf(choice) < tasks.length ? taskIndexOf(choice) : 0;
  }

  /** The choice that the `steps` option asks for, while it lasts. Lockstep and choosers don't come into it. */
  #followWritten(runnable: number): number | undefined {
    const execution = this.#execution;
    // A script either has the written steps in it, or is a trial's.
    if (execution.settings.steps === undefined || execution.read(Run.scriptLength) > 0) return undefined;
    const at = execution.read(Run.stepsAt);
    const last = this.#written[at - 1];
    if (last && this.#hasOnlyResumed(last, runnable)) return last.thread;
    const next = this.#written[at];
    if (next === undefined) {
      if (execution.settings.pauses) execution.run[Run.verdict] = Verdict.paused;
      return undefined;
    }
    execution.run[Run.stepsAt] = at + 1;
    if (this.#isPossible(next.thread + next.move, runnable | this.#spinning)) return next.thread + next.move;
    this.#refuseWritten(at);
    return undefined;
  }

  /** Starting and waking are no operations to a person, so an entry that has done only that goes on. */
  #hasOnlyResumed({ thread, task }: WrittenStep, runnable: number): boolean {
    const execution = this.#execution;
    const { trace, step } = execution;
    const op = trace.get(step, Field.op);
    if ((op !== Op.start && op !== Op.wake) || trace.get(step, Field.thread) !== thread) return false;
    return includes(runnable, thread) && (task !== undefined || !execution.isBetweenTasks(thread));
  }

  /** The task that the entry of `steps` now being followed names, if it names one. It serves for one step. */
  #writtenTask(): string | undefined {
    const execution = this.#execution;
    const at = execution.read(Run.stepsAt);
    return execution.read(Run.stepsDone) === 1 ? undefined : this.#written[at - 1]?.task;
  }

  #refuseWritten(at: number): number {
    this.#execution.run[Run.stepsAt] = at;
    this.#execution.run[Run.verdict] = Verdict.badStep;
    return -1;
  }

  get #chooser(): Chooser | undefined {
    return CHOOSERS[this.#execution.read(Run.chooser)];
  }

  #choose(free: number): number {
    const execution = this.#execution;
    execution.run[Run.stepsDone] = 1;
    if (this.#isInLockstep()) return this.#nextInLockstep();
    const { random, settings } = execution;
    if (this.#draw(Run.killEvery) && members(execution.read(Run.killed)).length < settings.maxKills) {
      return random.pick(choicesOf(Move.kill, this.#alive)) as number;
    }
    if ((this.#timed | this.#late) !== 0 && this.#draw(Run.expireEvery)) {
      return random.pick([...members(this.#timed), ...choicesOf(Move.wakeLate, this.#late)]) as number;
    }
    return this.#chooser?.chooseThread(this.point, this.#ready || free) ?? lowest(free);
  }

  #pickTask({ tasks, free }: Offer): number {
    if (this.#isInLockstep()) return tasks.reduce((best, { id }, at) => (id < (tasks[best] as Task).id ? at : best), 0);
    if (tasks.length > free && this.#draw(Run.expireEvery))
      return free + this.#execution.random.int(tasks.length - free);
    return (
      this.#chooser?.chooseTask(
        this.point,
        tasks.slice(0, free).map(({ id }) => id),
      ) ?? 0
    );
  }

  /** True once in as many times as a word says, or never if it is 0. */
  #draw(word: Run): boolean {
    const every = this.#execution.read(word);
    return every > 0 && this.#execution.random.int(every) === 0;
  }

  #isInLockstep(): boolean {
    const execution = this.#execution;
    if (execution.trace.length < execution.read(Run.lockstepFrom)) return false;
    if (execution.read(Run.lockstepBegan) < 0) execution.run[Run.lockstepBegan] = execution.trace.length;
    return true;
  }

  /** Lockstep is fair to every thread and to time, so a scenario that never ends in it has a real livelock. */
  #nextInLockstep(): number {
    const execution = this.#execution;
    // A spinner's long last chance is worth its cost only once the schedule looks endless.
    const overdue = execution.trace.length > execution.settings.maxSteps / 2 ? this.#spinning : 0;
    const able = this.#ready | this.#due | overdue || this.#spinning;
    return lowest(able & (-1 << (execution.read(Run.current) + 1)) || able);
  }

  #record(choice: number, free: number, costly: number): void {
    const execution = this.#execution;
    const { trace, queues } = execution;
    const thread = threadOfChoice(choice);
    const move = moveOf(choice);
    const asleep = queues.isAsleep(thread);
    trace.append();
    trace.set(Field.thread, thread);
    trace.set(Field.move, move);
    trace.set(Field.free, free);
    trace.set(Field.costly, costly);
    trace.set(Field.alive, this.#alive);
    trace.set(Field.late, this.#late);
    trace.set(Field.size, execution.get(thread, ThreadWord.size));
    if (move === Move.kill) {
      trace.set(Field.op, Op.kill);
      trace.set(Field.address, asleep ? queues.addressOf(thread) : NOWHERE);
      this.#kill(thread);
      return;
    }
    trace.set(Field.op, asleep ? this.#expire(thread) : execution.get(thread, ThreadWord.op));
    trace.set(Field.address, asleep ? queues.addressOf(thread) : execution.get(thread, ThreadWord.address));
    execution.run[Run.current] = thread;
    execution.run[Run.wasQuiet] = Number(this.#ready === 0);
    if (move !== Move.wakeLate) return;
    execution.clock.advanceTo(queues.deadlineOf(thread));
    trace.mark(Flag.movesClock);
  }

  /** As with `worker.terminate()`, the thread's waiters leave their queues, and its ports close. */
  #kill(thread: number): void {
    const execution = this.#execution;
    const { ports } = execution;
    execution.set(thread, ThreadWord.status, Status.ended);
    execution.run[Run.killed] = execution.read(Run.killed) | (1 << thread);
    execution.queues.removeAll(thread);
    const wake = (listener: number): void => execution.set(listener, ThreadWord.hasTask, 1);
    for (const port of ports.openPortsOf(thread)) ports.close(port, execution.step, wake);
  }

  /** Ends a sleep that nobody has notified, and gives the step's operation. */
  #expire(thread: number): number {
    const { queues } = this.#execution;
    queues.remove(thread);
    return this.#passTime(this.#alarmOf(thread), queues.deadlineOf(thread), this.#ready === 0)
      ? Op.recheck
      : Op.timeout;
  }

  /** Moves the clock to an alarm, and tells whether that is a recheck. `isAllQuiet`: nothing else could have run. */
  #passTime(alarmMs: number, deadlineMs: number, isAllQuiet: boolean): boolean {
    const execution = this.#execution;
    const isRecheck = alarmMs < deadlineMs;
    execution.clock.advanceTo(alarmMs);
    execution.trace.mark(Flag.movesClock);
    if (!isRecheck) execution.run[Run.idleRechecks] = 0;
    else if (isAllQuiet) execution.run[Run.idleRechecks] = execution.read(Run.idleRechecks) + 1;
    return isRecheck;
  }
}

/** Whether the operations that two threads will do next touch the same bytes, and one of them may write. */
function conflict(execution: Execution, one: number, other: number): boolean {
  const onlyReads = (thread: number): boolean => [Op.load, Op.read].includes(execution.get(thread, ThreadWord.op));
  const start = execution.get(one, ThreadWord.address);
  const otherStart = execution.get(other, ThreadWord.address);
  if (start === NOWHERE || otherStart === NOWHERE) return false;
  const overlap =
    start < otherStart + execution.get(other, ThreadWord.size) &&
    otherStart < start + execution.get(one, ThreadWord.size);
  return overlap && !(onlyReads(one) && onlyReads(other));
}
