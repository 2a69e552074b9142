/*
 * Each algorithm that may wait is written once, as a generator that yields whenever it would sleep. `Wait` runs it by
 * blocking or by awaiting. An algorithm must expect to be resumed for no reason, and cleans up in `finally`.
 */
import { DeadlockWatch, likeliestBlocker } from '../diagnostics/deadlock.js';
import { forgetTaskClaims } from './claims.js';
import { environment, type Sleep } from './environment.js';
import { setAside } from './set-aside.js';
import { forgetSleepers, RECHECK_MS, sleepTask, turnsSeen } from './sleeping-tasks.js';
import { forgetTaskHolds, taskHeldLocks } from './task-holds.js';
import { forgetLines, type TaskLine } from './task-line.js';
import { perThread } from './this-thread.js';

export { TaskLine } from './task-line.js';

const { addAbortListener } = process.getBuiltinModule('node:events');

/** An algorithm that may wait. It yields a sleep, or nothing to have only the clock read. */
export type Steps<T> = Generator<Sleep | undefined, T, void>;

/**
 * What this thread's sleeping tasks hold only to keep their turn, as functions that let go of it. Those tasks cannot run
 * while the thread blocks, so their turns are given up first: otherwise a mere wait could be part of a deadlock.
 */
export const keptTurns = perThread('kept turns 1', () => new Set<() => void>());

/**
 * Forgets what this thread keeps about its waiting tasks, and returns a function that remembers it again. The explorer
 * abandons a scenario's tasks at the end of each schedule, and must not disturb those of its caller.
 */
export function forgetTasks(): () => void {
  const restores = [setAside(keptTurns), forgetLines(), forgetSleepers(), forgetTaskHolds(), forgetTaskClaims()];
  return () => {
    for (const restore of restores) restore();
  };
}

let hasTaskWaited = false;

/** False if `forgetTasks` would find nothing, for all but holds come from a task's wait. */
export function mayHaveTasks(): boolean {
  return hasTaskWaited || taskHeldLocks[0] !== 0;
}

/** How a task runs an algorithm. */
export interface TaskWait<T, Result> {
  /** Its abort is thrown inside the algorithm. */
  readonly signal: AbortSignal | undefined;
  readonly line: TaskLine;
  /** Stands in for the algorithm if the time runs out before the task is the first in its line. */
  whenLate(): T;
  /** Called out of the line, but in the same microtask as the last step, so that no other task's code runs in between. */
  enter(outcome: T): Result | Promise<Result>;
}

/** One call's waiting: its clock and its timeout. */
export class Wait {
  /** Whether the thread stands still while it waits. */
  readonly blocks: boolean;
  readonly timeoutMs: number;
  waitedMs = 0;
  /** Whether the algorithm should now make its slow checks, as it should before giving up. */
  isRecheck: boolean;
  /** Whether the caller has just spun for the lock in vain, so that more spinning would be wasted. */
  hasSpun = false;
  /** Told of each holder that the algorithm sees. */
  observer: { sees(holder: number): void } | undefined;
  #startMs: number | undefined;
  #round = 0;
  #recheckMs: number;
  #nextRecheckMs: number;
  #watch: DeadlockWatch | undefined;

  /** A blocked thread first wakes after `firstRecheckMs` to look for a dead holder or a deadlock, and then as usual. */
  constructor(blocks: boolean, timeoutMs = Number.POSITIVE_INFINITY, firstRecheckMs = RECHECK_MS) {
    this.blocks = blocks && timeoutMs > 0;
    this.timeoutMs = timeoutMs;
    this.#recheckMs = firstRecheckMs;
    this.#nextRecheckMs = firstRecheckMs;
    this.isRecheck = this.isOver;
  }

  /** Whether the time is up. An algorithm that sees this must finish without yielding. */
  get isOver(): boolean {
    return this.waitedMs >= this.timeoutMs;
  }

  /** When the waiting began, which is at the first call: a wait that never sleeps never reads the clock. */
  start(): number {
    this.#startMs ??= environment.now();
    return this.#startMs;
  }

  /** Backs off for a moment and returns true, or returns false once it is time to sleep instead. */
  spin(): boolean {
    if (!this.blocks || this.#round >= environment.spinRounds) return false;
    environment.pause(this.#round++);
    return true;
  }

  /**
   * Tells who was just seen holding the awaited lock, and how to list all its holders if it can have several. Throws
   * `ERR_DEADLOCK` if that closes a cycle.
   */
  blockedBy(holder: number, lock: { readonly label: string }, listHolders?: () => number[]): void {
    this.observer?.sees(holder);
    if (!this.isRecheck || !this.blocks || Number.isFinite(this.timeoutMs) || !environment.detectDeadlocks) return;
    this.#watch ??= new DeadlockWatch(lock.label);
    this.#watch.report((listHolders && likeliestBlocker(listHolders())) ?? holder);
  }

  /** Must follow `blockedBy` before the thread releases anything. */
  unblocked(): void {
    this.#watch?.close();
    this.#watch = undefined;
  }

  /** Runs an algorithm to its end, blocking the thread. */
  run<T>(steps: Steps<T>): T {
    if (this.blocks && keptTurns.size > 0) for (const giveUp of keptTurns) giveUp();
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      this.start();
      const sleep = step.value;
      if (sleep) environment.sleep(sleep, this.timeoutMs - this.waitedMs, sleep.recheckMs ?? this.#recheckMs);
      this.#readClock();
    }
  }

  /** Runs an algorithm to its end without blocking, after the tasks ahead in the line. */
  async runAsync<T, Result>(steps: Steps<T>, { signal, line, whenLate, enter }: TaskWait<T, Result>): Promise<Result> {
    hasTaskWaited = true;
    let wake = (): void => {};
    const onWake = (): void => wake();
    const firstTurn = turnsSeen();
    // First, since it throws for a signal that only looks like one.
    const stopListening = signal && onAbort(signal, onWake);
    const place = line.join(onWake);
    // The timer also keeps the thread alive, which a pending `Atomics.waitAsync` does not.
    let stopTimer: (() => void) | undefined;
    const nextWake = (): Promise<void> => {
      this.start();
      stopTimer ??= environment.startTimer(this.timeoutMs - this.waitedMs, Number.POSITIVE_INFINITY, () => {
        stopTimer = undefined;
        wake();
      });
      return new Promise((resolve) => {
        wake = resolve;
      });
    };
    let step: IteratorResult<Sleep | undefined, T> | undefined;
    try {
      for (;;) {
        if (signal?.aborted) step = steps.throw(signal.reason);
        else if (!place.ahead) step = steps.next();
        else if (this.isOver) step = { done: true, value: whenLate() };
        if (step?.done) break;
        const woken = nextWake();
        const endSleep = step && sleepTask(step.value as Sleep, this.timeoutMs - this.waitedMs, firstTurn, wake);
        await woken;
        endSleep?.();
        this.#readClock();
      }
    } finally {
      stopTimer?.();
      stopListening?.();
      line.leave(place);
    }
    return enter(step.value);
  }

  #readClock(): void {
    this.waitedMs = environment.now() - this.start();
    this.isRecheck = this.waitedMs >= this.#nextRecheckMs || this.isOver;
    if (!this.isRecheck) return;
    this.#recheckMs = RECHECK_MS;
    // Half a period, so that a sleep that ends a little early still counts.
    this.#nextRecheckMs = this.waitedMs + RECHECK_MS / 2;
  }
}

/** The tasks that wait with each signal. They share one listener, because Node prints a warning past ten. */
const abortListeners = new WeakMap<AbortSignal, AbortListener>();

class AbortListener {
  readonly wakes = new Set<() => void>();
  readonly wakeAll = (): void => {
    for (const wake of this.wakes) wake();
  };
}

/** Calls `wake` when `signal` aborts, and returns a function that cancels that. */
function onAbort(signal: AbortSignal, wake: () => void): () => void {
  const listener = abortListeners.get(signal) ?? new AbortListener();
  abortListeners.set(signal, listener);
  const { wakes, wakeAll } = listener;
  // Unlike with `addEventListener`, an earlier listener can't hide the event by `stopImmediatePropagation`.
  if (wakes.size === 0) addAbortListener(signal, wakeAll);
  wakes.add(wake);
  return () => {
    wakes.delete(wake);
    if (wakes.size === 0) signal.removeEventListener('abort', wakeAll);
  };
}

/** Wakes everyone who sleeps on a counter, or is about to. */
export function ring(words: Int32Array, bell: number): void {
  Atomics.add(words, bell, 1);
  Atomics.notify(words, bell);
}
