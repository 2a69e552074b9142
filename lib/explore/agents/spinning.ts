// A thread that keeps repeating operations which change nothing, and keeps getting the same answers, is spinning. It
// runs on alone, with no scheduling points, for up to `maxSpins` operations. If the loop ends meanwhile it was bounded,
// and the searches are told to unroll it. If not, the thread is set aside until a word that it reads changes.
//
// Setting it aside loses nothing if every turn of the loop is like the last. That is so unless the loop changes its own
// variables, which instrumented code reports; the searches are told of such a loop too.
import type { MemoryMap, Target, Value } from '../../runtime/internal.js';
import { type Execution, Run, Seen, Status, ThreadWord, Verdict } from '../execution/execution.js';
import { SpinWatch } from '../execution/spin-watch.js';
import { Field, Flag } from '../execution/trace.js';
import { observation } from '../instrument/observer.js';

/** When nothing else can run, a spinning thread may go on for this many times `maxSpins` before it counts as stuck. */
const LAST_CHANCE_FACTOR = 100;

export class Spinning {
  readonly #execution: Execution;
  readonly #memory: MemoryMap;
  readonly #thread: number;
  readonly #watch = new SpinWatch();
  /** While it spins: how many more operations it may repeat without a scheduling point. Otherwise `undefined`. */
  #spinsLeft: number | undefined;
  /** `observation.changes` when it began to. */
  #changes = 0;
  #onLastChance = false;
  #knownKilled = 0;

  constructor(execution: Execution, memory: MemoryMap, thread: number) {
    this.#execution = execution;
    this.#memory = memory;
    this.#thread = thread;
  }

  reset(): void {
    this.#spinsLeft = undefined;
    this.#onLastChance = false;
    this.#knownKilled = 0;
    this.#watch.clear();
  }

  /** Whether an operation is one more turn of a spin loop, which the newest step stands for. If not, it is a step. */
  absorbs(op: number, target: Target, operand?: Value, replacement?: Value): boolean {
    if (this.#spinsLeft === undefined) return false;
    const { trace, step } = this.#execution;
    const probe = this.#watch.find(op, target, operand, replacement);
    if (probe && this.#spinsLeft > 0) {
      this.#spinsLeft--;
      probe.count++;
      trace.set(Field.repeats, trace.get(step, Field.repeats) + 1);
      return true;
    }
    if (probe) this.#setAside();
    else this.interrupt();
    return false;
  }

  /** Notes a step that changed nothing. */
  noteNoEffect(op: number, target: Target, operand?: Value, replacement?: Value): void {
    const execution = this.#execution;
    if (this.#watch.note(op, target, operand, replacement) <= execution.read(Run.unroll)) return;
    this.#spinsLeft = this.#onLastChance ? execution.settings.maxSpins * LAST_CHANCE_FACTOR : execution.read(Run.spins);
    this.#changes = observation.changes;
  }

  /** Call it when the thread has changed something, so that what it did before is no part of a spin. */
  forget(): void {
    this.#watch.clear();
  }

  /** Call it before an operation that no spin loop repeats. If one was running, it has ended with no help. */
  interrupt(): void {
    if (this.#spinsLeft === undefined) return;
    const { trace, run, step } = this.#execution;
    this.#spinsLeft = undefined;
    if (trace.get(step, Field.repeats) === 0 || this.#execution.read(Run.verdict) !== Verdict.open) return;
    run[Run.unrollNeeded] = Math.max(run[Run.unrollNeeded] as number, this.#watch.highestCount);
  }

  /** Call it when the thread is given a step. */
  resume(): void {
    const execution = this.#execution;
    const status = execution.get(this.#thread, ThreadWord.status);
    const wasSetAside = status === Status.spinning || status === Status.stuck;
    // A death is news to a spinning thread, just as a changed word is.
    const killed = execution.read(Run.killed);
    this.#onLastChance = wasSetAside && killed === this.#knownKilled && !this.#watch.isStale();
    if (killed !== this.#knownKilled) this.#watch.clear();
    this.#knownKilled = killed;
  }

  /** Leaves the thread out of the running until something that it reads has changed. */
  #setAside(): void {
    const execution = this.#execution;
    execution.trace.mark(Flag.spins);
    execution.note(Seen.spinLoop);
    if (observation.changes !== this.#changes) execution.run[Run.countingLoop] = 1;
    execution.set(this.#thread, ThreadWord.status, this.#onLastChance ? Status.stuck : Status.spinning);
    this.#watch.publish(execution, this.#memory, this.#thread);
    this.#spinsLeft = undefined;
  }
}
