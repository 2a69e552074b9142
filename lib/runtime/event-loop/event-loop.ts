// One thread's event loop, as a set of tasks that could run next. Whoever owns the loop chooses among them.
//
// It follows the phases of Node's loop: timers, then polling for I/O and messages, then immediates. A phase may end at
// any point, since its other tasks might not have been ready yet, except that the immediates of one round all run.
import type { VirtualClock } from '../virtual-clock.js';
import type { Task, TaskRequest } from './task.js';
import { type Timer, TimerLists } from './timer-lists.js';

type Phase = 'timers' | 'poll' | 'immediates';

export class EventLoop {
  /** If set, it is called as each task is made, and the task keeps the result as its `origin`. */
  locate: (() => unknown) | undefined;
  /** The ref'd ports, which keep a worker from ending until they close. */
  readonly refedPorts = new Set<{ awaitClose(): void }>();
  /** The ports that have delivered a message. Node drains a port in one go, so a worker can't end halfway through. */
  readonly polledPorts = new Set<{ readonly isDraining: boolean }>();
  readonly #clock: VirtualClock;
  readonly #timers = new TimerLists();
  readonly #immediates = new Set<Task>();
  /** The tasks that are neither timers nor immediates. */
  readonly #others = new Set<Task>();
  /** For ports, how many messages the next poll must deliver, and so before any immediate with an id above `afterId`. */
  readonly #owed = new Map<Task, { count: number; readonly afterId: number }>();
  #lastId = 0;
  #lastKind: Task['kind'] | undefined;
  /** The phase of the last task. A thread's own function counts as the end of a round, after which anything can run. */
  #phase: Phase = 'immediates';
  /** The last id when the phase began. Timers and immediates made since then wait for the next round. */
  #phaseBegan = 0;
  #lastDelayMs = 0;

  constructor(clock: VirtualClock) {
    this.#clock = clock;
    this.#timers.beginTask(clock.nowMs);
  }

  get isEmpty(): boolean {
    return this.#timers.isEmpty && this.#immediates.size === 0 && this.#others.size === 0;
  }

  /** Whether any task keeps the thread alive. */
  get isAlive(): boolean {
    for (const task of this.#others) if (task.keepsAlive) return true;
    return !this.isEmpty && (this.#owesImmediate || this.pending.some(({ keepsAlive }) => keepsAlive));
  }

  get hasBegunTasks(): boolean {
    return this.#lastKind !== undefined;
  }

  /** Every task, whether or not it could run now. */
  get pending(): Task[] {
    return [...this.#timers, ...this.#immediates, ...this.#others];
  }

  newId(): number {
    return ++this.#lastId;
  }

  /** Adds a task that is no timer. */
  add(request: TaskRequest): Task {
    const task = this.#create(request);
    (task.kind === 'immediate' ? this.#immediates : this.#others).add(task);
    return task;
  }

  /** `origin` is that of an earlier timer which this one repeats. */
  addTimer(delayMs: number, callback: () => void, label: string, origin?: unknown): Task {
    const moment = this.#timers.momentAt(this.#clock.nowMs);
    const dueMs = this.#clock.deadlineAfter(delayMs);
    const run = (): void => {
      callback();
      this.#timers.rankAgain(delayMs);
    };
    const timer: Timer = Object.assign(this.#create({ kind: 'timer', keepsAlive: true, dueMs, label, origin, run }), {
      delayMs,
      moment,
    });
    this.#timers.add(timer);
    return timer;
  }

  /** Puts a timer behind the others of its delay. */
  requeue(timer: Task): void {
    this.#timers.requeue(timer as Timer);
  }

  remove(task: Task): void {
    if (task.kind === 'timer') this.#timers.remove(task as Timer);
    else (task.kind === 'immediate' ? this.#immediates : this.#others).delete(task);
  }

  /** Call it when a task, with its microtasks, has ended. */
  endTask(): void {
    this.#timers.catchUp(this.#clock.nowMs);
    for (const [task, { count }] of this.#owed) {
      if (count === 0 || !this.#others.has(task) || (task.backlog?.() ?? 0) < count) this.#owed.delete(task);
    }
    if (this.#lastKind !== 'timer' && this.#lastKind !== 'immediate') return;
    for (const task of this.#others) {
      const count = task.backlog?.() ?? 0;
      if (count > 0 && !this.#owed.has(task)) this.#owed.set(task, { count, afterId: this.#phaseBegan });
    }
  }

  /** The tasks that Node could run next, given enough time, oldest first. */
  enabled(): Task[] {
    const immediate = this.#immediates.size === 0 ? undefined : this.#immediates.values().next().value;
    if (immediate && this.#phase === 'immediates' && immediate.id <= this.#phaseBegan) return [immediate];
    const tasks: Task[] =
      immediate && ![...this.#owed.values()].some(({ afterId }) => immediate.id > afterId) ? [immediate] : [];
    // The loop comes to closed handles and round to the timers again only by way of the immediates.
    const isBeforeImmediates = immediate !== undefined && this.#phase !== 'immediates';
    for (const task of this.#others) {
      const isOutOfPhase = task.kind === 'close' || (task.kind === 'timeout' && this.#phase === 'poll');
      if (!(isBeforeImmediates && isOutOfPhase) && (task.isReady?.() ?? true)) tasks.push(task);
    }
    if (!this.#timers.isEmpty) {
      const isInThisPhase = ({ id }: Timer): boolean => this.#phase === 'timers' && id <= this.#phaseBegan;
      const timers = this.#timers.candidates((timer) => isInThisPhase(timer) && timer.delayMs === this.#lastDelayMs);
      tasks.push(...(isBeforeImmediates ? timers.filter(isInThisPhase) : timers));
    }
    const isSorted = tasks.every((task, at) => at === 0 || (tasks[at - 1] as Task).id < task.id);
    return isSorted ? tasks : tasks.sort((a, b) => a.id - b.id);
  }

  /** Moves to the phase of an enabled task, which the caller then runs. The clock must have reached its time. */
  beginTask(task: Task): void {
    if (task.kind === 'timer') {
      // With no immediate in the way the loop may have come round meanwhile, which allows more.
      if (this.#phase !== 'timers' || this.#immediates.size === 0) this.#enter('timers');
      this.#lastDelayMs = (task as Timer).delayMs;
      this.#timers.expire(task as Timer);
    } else if (task.kind === 'immediate') {
      if (this.#phase !== 'immediates' || task.id > this.#phaseBegan) this.#enter('immediates');
      this.#immediates.delete(task);
    } else if (task.kind === 'close' || task.kind === 'timeout' || task.kind === 'exit') {
      // Handles close after the immediates, and V8's timeouts run beside Node's timers. So anything can come next.
      this.#phase = 'immediates';
      this.#phaseBegan = 0;
    } else this.#enter('poll');
    const owed = this.#owed.get(task);
    if (owed) owed.count--;
    this.#lastKind = task.kind;
    if (!task.stays) this.#others.delete(task);
    this.#timers.beginTask(this.#clock.nowMs);
  }

  /** Whether an immediate runs before Node next asks if the loop is alive, and so even if it is unref'd. */
  get #owesImmediate(): boolean {
    const [first] = this.#immediates;
    if (!first) return false;
    return this.#phase === 'poll' || (this.#phase === 'immediates' && first.id <= this.#phaseBegan);
  }

  /** Tasks all have the same fields in the same order: with spread copies, a search of one loop took twice as long. */
  #create({
    kind,
    dueMs,
    recheckMs,
    keepsAlive,
    label,
    port,
    address,
    origin,
    isReady,
    backlog,
    stays,
    run,
  }: TaskRequest): Task {
    const id = this.newId();
    origin ??= this.locate?.();
    return { kind, id, dueMs, recheckMs, keepsAlive, label, port, address, origin, isReady, backlog, stays, run };
  }

  #enter(phase: Phase): void {
    this.#phase = phase;
    this.#phaseBegan = this.#lastId;
  }
}
