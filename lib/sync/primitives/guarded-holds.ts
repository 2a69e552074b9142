// Keeps a guard from releasing a hold that a `Condition` failed to take back: another task may have the lock by then.
// A call of `withLock` or `withLockAsync` counts as a guard.

/** The guards, by number, of which one has the hold that a wait gave up. */
export interface Suspects {
  readonly first: number;
  readonly last: number;
}

const NO_GUARD = 0;

/**
 * The guards of one lock object, numbered from 1. A wait is given only the lock, so on a shared one it can't tell which
 * guard is its caller's. But shared holds are all alike, so the first suspect to end stands for the one that was lost.
 */
export class GuardedHolds {
  readonly #isShared: boolean;
  #newest = NO_GUARD;
  /** On a lock that isn't shared, the guard that has it now. */
  #current = NO_GUARD;
  /** By rising `last`, so that a guard takes the loss that the fewest others could. */
  readonly #losses: Suspects[] = [];

  constructor(isShared: boolean) {
    this.#isShared = isShared;
  }

  /** Numbers the guard of the hold just begun. */
  begin(): number {
    this.#current = ++this.#newest;
    return this.#current;
  }

  /** Ends a guard, and tells whether it has a hold to release. */
  end(guard: number): boolean {
    if (this.#current === guard) this.#current = NO_GUARD;
    return this.#losses.length === 0 || this.#isUnaffected(guard);
  }

  /** Apart from `end`, where its closure would make every call allocate. */
  #isUnaffected(guard: number): boolean {
    const loss = this.#losses.findIndex(({ first, last }) => first <= guard && guard <= last);
    if (loss >= 0) this.#losses.splice(loss, 1);
    return loss < 0;
  }

  /** Begins a wait, during which other tasks may take the lock. `regain` or `lose` must follow. */
  setAside(): Suspects {
    const guard = this.#current;
    this.#current = NO_GUARD;
    return this.#isShared ? { first: 1, last: this.#newest } : { first: guard, last: guard };
  }

  regain({ last }: Suspects): void {
    this.#current = last;
  }

  lose(suspects: Suspects): void {
    if (suspects.last === NO_GUARD) return;
    this.#losses.splice(this.#losses.findLastIndex(({ last }) => last <= suspects.last) + 1, 0, suspects);
  }
}
