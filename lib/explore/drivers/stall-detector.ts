import { type Execution, Run, Verdict } from '../execution/execution.js';
import type { ExploreOptions } from '../options.js';
import { stalled } from '../scenario/refusals.js';

const TICK_MS = 100;

export const STALL_ADVICE =
  'it is in an endless loop, or an endless chain of promises or microtasks; if the code is only slow, raise stallTimeoutMs';

/** Taken now, so that a test's fake timers can't blind it. */
const { setInterval, clearInterval } = globalThis;

/** Watches the workers from the main thread, so that no scenario can hang its caller. */
export class StallDetector {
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
  follow<T>(search: Promise<T>, timeoutMs: number, execution: Execution): Promise<T> {
    let seen = '';
    return this.#watch(search, (idleMs) => {
      this.#onProgress?.(execution.read(Run.searched));
      const before = seen;
      seen = `${execution.read(Run.begun)} ${execution.trace.length} ${execution.handOver.holder}`;
      if (seen === before && idleMs >= timeoutMs) throw stalled(describeStall(execution, timeoutMs));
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

function describeStall(execution: Execution, timeoutMs: number): string {
  const name = execution.names[execution.handOver.holder];
  if (name === undefined) return `check did not finish in ${timeoutMs} ms`;
  if (execution.read(Run.verdict) !== Verdict.open) {
    return `thread "${name}" kept running after its schedule was over; a catch in a loop must rethrow errors that it doesn't know`;
  }
  return `thread "${name}" ran for ${timeoutMs} ms without reaching a scheduling point: ${STALL_ADVICE}`;
}
