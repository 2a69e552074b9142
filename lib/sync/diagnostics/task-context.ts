/*
 * Follows what an async task holds, for the lock-order check. A task is a chain of promise callbacks: each starts with
 * what the code that registered it held, and with the hold that its promise stands for.
 *
 * `AsyncLocalStorage` can't express the second part. A value entered for the code after `await lock.lockAsync()` also
 * stays with the function's caller, and would pass to the next task that the caller starts.
 */
export class TaskContext<Hold extends { readonly isHeld: boolean }> {
  #current: readonly Hold[] = [];
  #isFollowing = false;
  readonly #inherited = new WeakMap<object, readonly Hold[]>();
  readonly #granted = new WeakMap<object, readonly Hold[]>();

  /** What the running task still holds. */
  get holds(): readonly Hold[] {
    return this.#current.filter(({ isHeld }) => isHeld);
  }

  /** Calls `callback` as a task that has these holds. */
  run<T>(holds: readonly Hold[], callback: () => T): T {
    this.#follow();
    const outer = this.#current;
    this.#current = holds;
    try {
      return callback();
    } finally {
      this.#current = outer;
    }
  }

  /** Gives holds to the code that awaits `promise`. */
  grant(promise: Promise<unknown>, holds: readonly Hold[]): void {
    this.#follow();
    this.#granted.set(promise, holds);
  }

  /** Promise hooks slow every promise of the thread, so they are set only once a checked lock is taken by a task. */
  #follow(): void {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    process.getBuiltinModule('node:v8').promiseHooks.createHook({
      init: (promise, awaited) => {
        const granted = this.#granted.get(awaited);
        if (granted) this.#inherited.set(promise, [...this.holds, ...granted]);
        else if (this.#current.length > 0) this.#inherited.set(promise, this.#current);
      },
      before: (promise) => {
        this.#current = this.#inherited.get(promise) ?? [];
      },
      after: () => {
        this.#current = [];
      },
    });
  }
}
