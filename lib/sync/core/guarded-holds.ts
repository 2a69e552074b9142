// Keeps a guard from releasing a hold that a `Condition` has given up, or failed to take back: another task may have the
// lock by then. A call of `withLock` or `withLockAsync` counts as a guard.
import { LockError } from '../../errors.js';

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
  readonly #lock: { readonly isShared: boolean; readonly label: string };
  #newest = NO_GUARD;
  /** On a lock that isn't shared, the guard that has it now. */
  #current = NO_GUARD;
  /** By rising `last`, so that a guard takes the loss that the fewest others could. */
  readonly #losses: Suspects[] = [];
  /** On a lock that isn't shared, the guards that have not ended, and whose holds a wait has yet to take back. */
  readonly #waiting = new Set<number>();
  /** True only while neither of those two has an entry. One load is all that a release can afford. */
  #isUndisturbed = true;

  constructor(lock: { readonly isShared: boolean; readonly label: string }) {
    this.#lock = lock;
  }

  /** Numbers the guard of the hold just begun. */
  begin(): number {
    this.#current = ++this.#newest;
    return this.#current;
  }

  /** Ends a guard, and tells whether it has a hold to release. It throws if the guard has left a wait behind. */
  end(guard: number): boolean {
    return this.endUndisturbed(guard) || this.#isUnaffected(guard);
  }

  /** The usual case of `end`, which it may precede: true if no wait can have taken the guard's hold. */
  endUndisturbed(guard: number): boolean {
    if (this.#current === guard) this.#current = NO_GUARD;
    return this.#isUndisturbed;
  }

  /** Apart from `end`, where its closure would make every call allocate. */
  #isUnaffected(guard: number): boolean {
    this.#isUndisturbed = this.#losses.length === 0 && this.#waiting.size === 0;
    if (this.#waiting.delete(guard)) throw this.abandonedError();
    const loss = this.#losses.findIndex(({ first, last }) => first <= guard && guard <= last);
    if (loss >= 0) this.#losses.splice(loss, 1);
    return loss < 0;
  }

  /** Begins a wait, during which other tasks may take the lock. `regain` or `lose` must follow. */
  setAside(): Suspects {
    const guard = this.#current;
    this.#current = NO_GUARD;
    this.#isUndisturbed = false;
    if (this.#lock.isShared) return { first: 1, last: this.#newest };
    if (guard !== NO_GUARD) this.#waiting.add(guard);
    return { first: guard, last: guard };
  }

  /** False if the guard has ended during the wait, so that nothing would release the lock. */
  regain(suspects: Suspects): boolean {
    if (!this.#endWait(suspects)) return false;
    this.#current = suspects.last;
    return true;
  }

  lose(suspects: Suspects): void {
    if (!this.#endWait(suspects) || suspects.last === NO_GUARD) return;
    this.#isUndisturbed = false;
    this.#losses.splice(this.#losses.findLastIndex(({ last }) => last <= suspects.last) + 1, 0, suspects);
  }

  /** For a guard that ends during its wait, and for that wait. */
  abandonedError(): LockError {
    const cause = `a hold of ${this.#lock.label} ended while a condition's wait had given it up`;
    return new LockError('ERR_NOT_OWNER', `${cause}: await the wait itself, and limit it with timeoutMs or signal`);
  }

  /** False if the wait's guard is known to have ended. */
  #endWait({ last }: Suspects): boolean {
    return this.#lock.isShared || last === NO_GUARD || this.#waiting.delete(last);
  }
}
