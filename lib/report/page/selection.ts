/** The lock that a page is narrowed to, by its position in the run's locks. `undefined` stands for all of them. */
export class Selection {
  #lock: number | undefined;
  readonly #listeners: ((lock: number | undefined) => void)[] = [];

  get lock(): number | undefined {
    return this.#lock;
  }

  select(lock: number | undefined): void {
    if (lock === this.#lock) return;
    this.#lock = lock;
    for (const listener of this.#listeners) listener(lock);
  }

  /** Selects a lock or, if it is selected already, all of them. */
  toggle(lock: number): void {
    this.select(lock === this.#lock ? undefined : lock);
  }

  /** Calls back now, and after each change. */
  follow(listener: (lock: number | undefined) => void): void {
    this.#listeners.push(listener);
    listener(this.#lock);
  }
}

/** The rows that belong to a lock, or all of them. */
export function ofLock<Row extends { readonly lock: number }>(
  rows: readonly Row[],
  lock: number | undefined,
): readonly Row[] {
  return lock === undefined ? rows : rows.filter((row) => row.lock === lock);
}
