/*
 * Each algorithm that may wait is written once, as a generator that yields whenever it would sleep. `Wait` runs it by
 * blocking or by awaiting. An algorithm must expect to be resumed for no reason, and cleans up in `finally`.
 */
import { DeadlockWatch, likeliestBlocker } from './deadlock.js';
import { environment, type Sleep } from './environment.js';

/** An algorithm that may wait. It yields a sleep, or nothing to have only the clock read. */
export type Steps<T> = Generator<Sleep | undefined, T, void>;

/**
 * No sleep is longer than this. A thread can be terminated between any two steps, such as a release and its notify, so
 * waiters look for themselves: at the word, at the holder's life and for a cycle. That costs the fast path nothing.
 */
const RECHECK_MS = 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * What this thread's sleeping tasks hold only to keep their turn, as functions that let go of it. Those tasks cannot run
 * while the thread blocks, so their turns are given up first: otherwise a mere wait could be part of a deadlock.
 */
export const keptTurns = new Set<() => void>();

/** One call's waiting: its clock and its timeout. */
export class Wait {
  /** Whether the thread stands still while it waits. */
  readonly blocks: boolean;
  readonly timeoutMs: number;
  waitedMs = 0;
  /** Whether the algorithm should now make its slow checks, as it should before giving up. */
  isRecheck: boolean;
  /** Told of each holder that the algorithm sees. */
  observer: { sees(holder: number): void } | undefined;
  #startMs: number | undefined;
  #round = 0;
  #nextRecheckMs = RECHECK_MS;
  #watch: DeadlockWatch | undefined;

  constructor(blocks: boolean, timeoutMs = Number.POSITIVE_INFINITY) {
    this.blocks = blocks && timeoutMs > 0;
    this.timeoutMs = timeoutMs;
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
      if (sleep) environment.sleep(sleep, this.timeoutMs - this.waitedMs, sleep.recheckMs ?? RECHECK_MS);
      this.#readClock();
    }
  }

  /** Runs an algorithm to its end without blocking, after the tasks ahead in `line`. An abort is thrown inside it. */
  async runAsync<T>(steps: Steps<T>, signal?: AbortSignal, line?: TaskLine, whenLate?: () => T): Promise<T> {
    let wake = (): void => {};
    const onWake = (): void => wake();
    const place = line?.join(onWake);
    // The timer also keeps the thread alive, which a pending `Atomics.waitAsync` does not.
    let timer: NodeJS.Timeout | undefined;
    const nextWake = (): Promise<void> => {
      this.start();
      timer ??= setInterval(onWake, Math.min(Math.ceil(this.timeoutMs) + 1, LONGEST_TIMER_MS));
      return new Promise((resolve) => {
        wake = resolve;
      });
    };
    const stopListening = signal && onAbort(signal, onWake);
    try {
      while (place?.ahead && !signal?.aborted) {
        if (this.isOver && whenLate) return whenLate();
        await nextWake();
        this.#readClock();
      }
      for (;;) {
        const step = signal?.aborted ? steps.throw(signal.reason) : steps.next();
        if (step.done) return step.value;
        const { words, at, value, recheckMs = RECHECK_MS } = step.value as Sleep;
        const woken = nextWake();
        const sleep = Atomics.waitAsync(words, at, value, Math.min(this.timeoutMs - this.waitedMs, recheckMs));
        // A busy word must not keep the event loop from turning.
        if (sleep.async) sleep.value.then(wake);
        else setImmediate(wake);
        await woken;
        this.#readClock();
      }
    } finally {
      clearInterval(timer);
      stopListening?.();
      if (place) line?.leave(place);
    }
  }

  #readClock(): void {
    this.waitedMs = environment.now() - this.start();
    this.isRecheck = this.waitedMs >= this.#nextRecheckMs || this.isOver;
    // Half a period, so that a sleep that ends a little early still counts.
    if (this.isRecheck) this.#nextRecheckMs = this.waitedMs + RECHECK_MS / 2;
  }
}

/** The tasks that wait with each signal. They share one listener, because Node prints a warning past ten. */
const abortListeners = new WeakMap<AbortSignal, { readonly wakes: Set<() => void>; handleEvent(): void }>();

/** Calls `wake` when `signal` aborts, and returns a function that cancels that. */
function onAbort(signal: AbortSignal, wake: () => void): () => void {
  const listener = abortListeners.get(signal) ?? {
    wakes: new Set(),
    handleEvent(): void {
      for (const each of this.wakes) each();
    },
  };
  abortListeners.set(signal, listener);
  if (listener.wakes.add(wake).size === 1) signal.addEventListener('abort', listener);
  return () => {
    listener.wakes.delete(wake);
    if (listener.wakes.size === 0) signal.removeEventListener('abort', listener);
  };
}

interface Place {
  readonly wake: () => void;
  ahead: Place | undefined;
  behind: Place | undefined;
}

/** One thread's async tasks that wait for one thing, in order. Only the first of them watches shared memory. */
export class TaskLine {
  #last: Place | undefined;

  get isEmpty(): boolean {
    return this.#last === undefined;
  }

  join(wake: () => void): Place {
    const place: Place = { wake, ahead: this.#last, behind: undefined };
    if (this.#last) this.#last.behind = place;
    this.#last = place;
    return place;
  }

  leave({ ahead, behind }: Place): void {
    if (ahead) ahead.behind = behind;
    if (behind) behind.ahead = ahead;
    else this.#last = ahead;
    if (!ahead) behind?.wake();
  }
}

/** Wakes everyone who sleeps on a counter, or is about to. */
export function ring(words: Int32Array, bell: number): void {
  Atomics.add(words, bell, 1);
  Atomics.notify(words, bell);
}
