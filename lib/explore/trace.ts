import { ACCESSES } from '../baton/intercept.js';
import { isPreemption } from './choice.js';

/**
 * What a step does. `start` begins a thread; `wake` resumes a notified one; `timeout` and `recheck` end a sleep without
 * a notify; `read` and `write` are plain accesses through a tracked array.
 */
export const OPERATIONS = [
  ...ACCESSES,
  'wait',
  'notify',
  'start',
  'wake',
  'timeout',
  'recheck',
  'read',
  'write',
  'kill',
] as const;
export type Operation = (typeof OPERATIONS)[number];

/** The number under which each operation is recorded. */
export const Op = Object.fromEntries(OPERATIONS.map((name, code) => [name, code])) as Record<Operation, number>;

/** The address of a step that touches no shared memory. */
export const NOWHERE = -2;

/**
 * A step is one operation and the code after it, up to its thread's next scheduling point. Its record, in doubles:
 *
 * | Field       | Holds                                                                    | Written by  |
 * | ----------- | ------------------------------------------------------------------------ | ----------- |
 * | thread      | the thread that took it, or was killed                                   | the referee |
 * | move        | the `Move` that was chosen for it                                        | the referee |
 * | op          | one of `Op`                                                              | the referee |
 * | address     | the first byte that it touches, or `NOWHERE`                             | the referee |
 * | size        | how many bytes                                                           | the referee |
 * | free        | the threads that could have taken it at no cost, as a mask               | the referee |
 * | costly      | those that could have taken it by a preemption                           | the referee |
 * | alive       | those that could have been killed instead                                | the referee |
 * | late        | those that could have woken late, also by a preemption                   | the referee |
 * | flags       | a sum of `Flag`                                                          | the thread  |
 * | operand     | the first argument: a value, the expected value or a count               | the thread  |
 * | replacement | the second: the new value, a timeout, or the mask that a notify woke     | the thread  |
 * | result      | what it returned; for `wait`, the value that it found                    | the thread  |
 * | repeats     | how many more turns of a spin loop it stands for                         | the thread  |
 */
export const enum Field {
  thread,
  move,
  op,
  address,
  size,
  free,
  costly,
  alive,
  late,
  flags,
  operand,
  replacement,
  result,
  repeats,
}
export const STEP_FIELDS = Field.repeats + 1;

/** What else happened in a step. */
export const enum Flag {
  /** It stored to its address, even if the same value. */
  writes = 1,
  /** It left its thread asleep. */
  sleeps = 2,
  /** It left its thread in a spin loop that only another thread can end. */
  spins = 4,
  /** Its thread returned. */
  finishes = 8,
  readsClock = 16,
  movesClock = 32,
  /** It asked whether a thread is dead. */
  readsDeaths = 64,
}

/** The steps of the current schedule, in shared memory. */
export class Trace {
  /** The number of steps, then their records. */
  readonly #fields: Float64Array;

  static allocate(maxSteps: number): SharedArrayBuffer {
    return new SharedArrayBuffer((1 + maxSteps * STEP_FIELDS) * Float64Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#fields = new Float64Array(buffer);
  }

  get length(): number {
    return (this.#fields[0] as number) | 0;
  }

  /** Forgets the steps from `length` on. */
  truncate(length: number): void {
    this.#fields[0] = length;
  }

  /** Adds a step whose fields are all 0. */
  append(): void {
    const at = 1 + this.length * STEP_FIELDS;
    for (let field = 0; field < STEP_FIELDS; field++) this.#fields[at + field] = 0;
    this.#fields[0] = this.length + 1;
  }

  get(step: number, field: number): number {
    return this.#fields[1 + step * STEP_FIELDS + field] as number;
  }

  /** Sets a field of the newest step. */
  set(field: number, value: number): void {
    this.#fields[1 + (this.length - 1) * STEP_FIELDS + field] = value;
  }

  /** Adds a flag to the newest step. */
  mark(flag: number): void {
    this.set(Field.flags, this.get(this.length - 1, Field.flags) | flag);
  }

  has(step: number, flag: number): boolean {
    return (this.get(step, Field.flags) & flag) !== 0;
  }

  /** The choice that led to a step. */
  choiceAt(step: number): number {
    return this.get(step, Field.thread) + this.get(step, Field.move);
  }

  /** The choices that led to the first `length` steps. */
  choices(length = this.length): number[] {
    const choices: number[] = [];
    for (let step = 0; step < length; step++) choices.push(this.choiceAt(step));
    return choices;
  }

  /** Whether a step took the turn from a thread that could have gone on, or let time pass ahead of its turn. */
  preempts(step: number): boolean {
    return isPreemption(this.choiceAt(step), this.get(step, Field.costly));
  }

  /** A hash of some fields of the first `length` steps. */
  digest(fields: readonly number[], length = this.length): number {
    let hash = length;
    for (let step = 0; step < length; step++) for (const field of fields) hash = mix(hash, this.get(step, field));
    return hash;
  }
}

/** Folds the low 32 bits of `value` into a hash. Different odd multipliers give unrelated hashes. */
export function mix(hash: number, value: number, multiplier = 0x85ebca6b): number {
  let mixed = Math.imul(hash ^ value, multiplier);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 13)) + multiplier) | 0;
}
