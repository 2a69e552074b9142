import { createRequire } from 'node:module';
import type { ResourceLimits, Transferable, Worker } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { ChestlockError, toErrorData } from '../../../errors.js';
import { packageFile } from '../../../package-files.js';
import { markEnded, threadOf } from '../../../sync/internal.js';

const WORKERS = packageFile('dist/workers/');
/** The entry that a thread loads before it is given any work. */
const USUAL_ENTRY = 'player';

/** How a task ended. After a death, the thread has really exited, so what it held can be reclaimed. */
export type TaskEnd<Value> =
  | { readonly died: false; readonly value: Value }
  | { readonly died: true; readonly thread: number; readonly error: ChestlockError };

/** A running task. */
export interface Task<Value> {
  readonly ended: Promise<TaskEnd<Value>>;
  /** Terminates its thread, unless the task has ended. */
  kill(): void;
}

function deathOf(cause: unknown, exitCode: number): ChestlockError {
  const how = cause === undefined ? `exited with code ${exitCode}` : `crashed: ${toErrorData(cause).message}`;
  return new ChestlockError('ERR_THREAD_DIED', `its thread ${how}`, { cause });
}

/**
 * One thread of a pool, replaced when it dies. Players wait on one another, so a game needs all its threads at once,
 * and it must know exactly which Worker to watch. A piscina of its own for each thread gives both.
 */
export class PooledThread {
  readonly #piscina: Piscina;

  constructor(resourceLimits: ResourceLimits) {
    // Loaded only now, for every player's thread imports this file along with `defineStrategy`.
    const piscina: typeof import('piscina') = createRequire(import.meta.url)('piscina');
    this.#piscina = new piscina.Piscina({
      filename: new URL(`${USUAL_ENTRY}.js`, WORKERS).href,
      minThreads: 1,
      maxThreads: 1,
      // The default would freeze an idle thread, and with it the last lines that a strategy logged.
      atomics: 'disabled',
      recordTiming: false,
      resourceLimits,
    });
    // A thread that crashes while idle has no task to fail, and piscina replaces it.
    this.#piscina.on('error', () => {});
  }

  /** Calls the default export of `workers/<entry>.js`, which must return its errors as data. One task at a time. */
  run<Value>(entry: string, input: unknown, transferList: Transferable[] = []): Task<Value> {
    const withdraw = new AbortController();
    const filename = new URL(`${entry}.js`, WORKERS).href;
    const result = this.#piscina.run(input, { filename, transferList: transferList as never, signal: withdraw.signal });
    const worker = this.#piscina.threads[0] as Worker;
    const thread = threadOf(worker.threadId);
    let state: 'running' | 'killed' | 'answered' = 'running';
    const ended = new Promise<TaskEnd<Value>>((resolve) => {
      let crash: unknown;
      const onError = (error: unknown): void => {
        crash ??= error;
      };
      const onExit = (exitCode: number): void => {
        markEnded(thread);
        // A thread that died while starting never took the task, which would otherwise wait for the next.
        withdraw.abort();
        resolve({ died: true, thread, error: deathOf(crash, exitCode) });
      };
      worker.on('error', onError).once('exit', onExit);
      result.then(
        (value) => {
          // The answer has crossed with a kill. Until `exit`, the next task would be given to the dying thread.
          if (state === 'killed') {
            worker.prependOnceListener('exit', () => resolve({ died: false, value }));
            return;
          }
          state = 'answered';
          worker.off('error', onError).off('exit', onExit);
          resolve({ died: false, value });
        },
        (error) => {
          // Piscina rejects before `exit`. Any other failure leaves the thread in an unknown state, so end it too.
          if (worker.threadId !== -1) onError(error);
          void worker.terminate();
        },
      );
    });
    const kill = (): void => {
      if (state !== 'running') return;
      state = 'killed';
      void worker.terminate();
    };
    return { ended, kill };
  }

  close(): Promise<void> {
    return this.#piscina.destroy();
  }
}
