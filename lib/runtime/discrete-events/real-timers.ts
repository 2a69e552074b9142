// A real timer knows nothing of virtual time: the clock would stand still while a thread waited for one.
import { ChestlockError } from '../../errors.js';

/**
 * Notices each timer that this thread starts, however the function was come by, and cancels it. A hook can't throw, so
 * the error is kept for `guard`.
 */
export class RealTimerGuard {
  readonly #hook: { disable(): void };
  #error: ChestlockError | undefined;
  #reject: ((error: ChestlockError) => void) | undefined;

  constructor(advice: string) {
    const init = (_id: number, type: string, _trigger: number, timer: object): void => {
      if (type !== 'Timeout') return;
      // It is not on Node's list of timers yet.
      queueMicrotask(() => clearTimeout(timer as NodeJS.Timeout));
      this.#error = new ChestlockError(
        'ERR_NOT_MODELLED',
        `a real timer can't be used on the virtual clock: ${advice}`,
      );
      this.#reject?.(this.#error);
    };
    this.#hook = process.getBuiltinModule('node:async_hooks').createHook({ init }).enable();
  }

  /**
   * Runs some code, and gives nothing if it is done and started no timer. Otherwise it
   * gives a promise that follows the code's, but is rejected as soon as there is a timer.
   */
  guard(run: () => unknown): Promise<unknown> | undefined {
    this.#error = undefined;
    this.#reject = undefined;
    const returned = run();
    const error = this.#error;
    const isPending = typeof (returned as PromiseLike<unknown> | undefined)?.then === 'function';
    if (!isPending && error === undefined) return undefined;
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      if (error !== undefined) reject(error);
      Promise.resolve(returned).then(resolve, reject);
    });
  }

  disable(): void {
    this.#hook.disable();
  }
}
