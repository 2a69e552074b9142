import { ACCESSES } from '../../runtime/internal.js';
import { isPreemption } from './choice.js';

/**
 * What a step does. `start` begins a thread; `wake` resumes a notified one; `timeout` and `recheck` end a sleep without
 * a notify; `read` and `write` are plain accesses; `post`, `receive` and `close` use a port. `task` runs a task of the
 * thread's event loop. Where the loop has several, an `offer` comes first, which is only the choice of the thread.
 *
 * Replay strings hash these operations' numbers, so add new ones at the end.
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
  'waitAsync',
  'post',
  'receive',
  'close',
  'offer',
  'task',
] as const;
export type Operation = (typeof OPERATIONS)[number];

/** The number under which each operation is recorded. */
export const Op = Object.fromEntries(OPERATIONS.map((name, code) => [name, code])) as Record<Operation, number>;

/**
 * A step is one operation and the code after it, up to its thread's next scheduling point. Its record, in doubles:
 *
 * | Field       | Holds                                                                    | Written by |
 * | ----------- | ------------------------------------------------------------------------ | ---------- |
 * | thread      | the thread that took it, or was killed                                   | scheduler  |
 * | move        | the `Move` that was chosen for it                                        | scheduler  |
 * | op          | one of `Op`                                                              | scheduler  |
 * | address     | the first byte that it touches, or `NOWHERE`                             | scheduler  |
 * | size        | how many bytes                                                           | scheduler  |
 * | free        | the threads that could have taken it at no cost, as a mask               | scheduler  |
 * | costly      | those that could have taken it by a preemption                           | scheduler  |
 * | alive       | those that could have been killed instead                                | scheduler  |
 * | late        | those that could have woken late, also by a preemption                   | scheduler  |
 * | flags       | a sum of `Flag`                                                          | thread     |
 * | operand     | the first argument: a value, the expected value or a count               | thread     |
 * | replacement | the second: the new value, a timeout, or the sleepers a notify woke      | thread     |
 * | result      | what it returned; for `wait`, the value that it found                    | thread     |
 * | repeats     | how many more turns of a spin loop it stands for                         | thread     |
 * | woken       | the mask of threads whose waiters a notify woke, async ones too          | thread     |
 *
 * For a choice among tasks, `free` is how many were on offer, and `costly` the index of the first that costs a preemption.
 * A task's `operand` is its kind, and its `result` its id.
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
  woken,
}
export const STEP_FIELDS = Field.woken + 1;

/** What else happened in a step. */
export const enum Flag {
  /** It stored to its address, even if the same value. */
  writes = 1,
  /** It left its thread asleep, or one of its tasks in a wait queue. */
  sleeps = 2,
  /** It left its thread in a spin loop that only another thread can end. */
  spins = 4,
  /** Its thread has no work left. */
  finishes = 8,
  readsClock = 16,
  movesClock = 32,
  /** It asked whether a thread is dead. */
  readsDeaths = 64,
  /** It left its thread between two tasks. */
  idles = 128,
  /** It notified a `waitAsync`. */
  wakesTask = 256,
  /** It closed ports that were in messages which nobody will receive. */
  closesCarried = 512,
  /** The schedule ended with it, although a timer that keeps nothing alive was pending. */
  dropsTimer = 1024,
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
