import type { ExploreOptions } from './options.js';
import { Run, type Stage, Verdict } from './stage.js';
import { stalled } from './unfit.js';

const TICK_MS = 100;

/** Taken now, so that a test's fake timers can't blind the watchdog. */
const { setInterval, clearInterval } = globalThis;

/** Watches the workers from the main thread, so that no scenario can hang its caller. */
export class Watchdog {
  readonly #signal: AbortSignal | undefined;
  readonly #onProgress: ((schedules: number) => void) | undefined;
  readonly #tripped = new AbortController();

  constructor({ signal, onProgress }: Pick<ExploreOptions, 'signal' | 'onProgress'>) {
    this.#signal = signal;
    this.#onProgress = onProgress;
  }

  get hasTripped(): boolean {
    return this.#tripped.signal.aborted;
  }

  /** Fails whatever is being watched, now or later. Only the first reason counts. */
  trip(reason: unknown): void {
    this.#tripped.abort(reason);
  }

  throwIfTripped(): void {
    this.#tripped.signal.throwIfAborted();
  }

  /** Waits for work that has no steps to show for itself. */
  limit<T>(work: Promise<T>, timeoutMs: number, what: string): Promise<T> {
    return this.#watch(work, (idleMs) => {
      if (idleMs >= timeoutMs) throw stalled(`${what} did not finish in ${timeoutMs} ms`);
      return false;
    });
  }

  /** Waits for a search, for as long as it keeps taking steps. */
  follow<T>(search: Promise<T>, timeoutMs: number, stage: Stage, names: readonly string[]): Promise<T> {
    let seen = '';
    return this.#watch(search, (idleMs) => {
      this.#onProgress?.(stage.read(Run.searched));
      const before = seen;
      seen = `${stage.read(Run.begun)} ${stage.trace.length} ${stage.baton.holder}`;
      if (seen === before && idleMs >= timeoutMs) throw stalled(describeStall(stage, names, timeoutMs));
      return seen !== before;
    });
  }

  /** Counts ticks rather than time, so that a suspended process or a busy main thread isn't taken for a stall. */
  async #watch<T>(work: Promise<T>, hasMoved: (idleMs: number) => boolean): Promise<T> {
    const { signal } = this.#tripped;
    let idleMs = 0;
    const timer = setInterval(() => {
      try {
        this.#signal?.throwIfAborted();
        idleMs = hasMoved(idleMs + TICK_MS) ? 0 : idleMs + TICK_MS;
      } catch (reason) {
        this.trip(reason);
      }
    }, TICK_MS);
    let onTrip = (): void => {};
    try {
      return await new Promise<T>((resolve, reject) => {
        onTrip = () => reject(signal.reason);
        work.then(resolve, reject);
        if (signal.aborted) onTrip();
        signal.addEventListener('abort', onTrip);
      });
    } finally {
      clearInterval(timer);
      signal.removeEventListener('abort', onTrip);
    }
  }
}

function describeStall(stage: Stage, names: readonly string[], timeoutMs: number): string {
  const name = names[stage.baton.holder];
  if (name === undefined) return `check did not finish in ${timeoutMs} ms`;
  if (stage.read(Run.verdict) !== Verdict.open) {
    return `thread "${name}" kept running after its schedule was over; a catch in a loop must rethrow errors that it doesn't know`;
  }
  const advice =
    'a loop that waits for another thread must read through Atomics; if the code is only slow, raise stallTimeoutMs';
  return `thread "${name}" ran for ${timeoutMs} ms without reaching a scheduling point: ${advice}`;
}
