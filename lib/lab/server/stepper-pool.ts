import { RemoteStepper } from './remote-stepper.js';
import type { Variant } from './subject.js';

/** Each is a process with a worker for each thread. */
const MOST_STEPPERS = 3;

/** The steppers that were used last. A stepper keeps no position, so tabs can share one, and it can go at any time. */
export class StepperPool {
  /** In the order of their last use. */
  readonly #steppers = new Map<Variant, RemoteStepper>();
  #isClosed = false;

  get(variant: Variant, cwd: string): RemoteStepper {
    const kept = this.#steppers.get(variant);
    const stepper = kept && !kept.hasEnded ? kept : new RemoteStepper(variant, cwd);
    this.#steppers.delete(variant);
    this.#steppers.set(variant, stepper);
    this.drop([...this.#steppers.keys()].slice(0, this.#isClosed ? undefined : -MOST_STEPPERS));
    return stepper;
  }

  drop(variants: readonly Variant[]): void {
    for (const variant of variants) {
      this.#steppers.get(variant)?.close();
      this.#steppers.delete(variant);
    }
  }

  close(): void {
    this.#isClosed = true;
    this.drop([...this.#steppers.keys()]);
  }
}
