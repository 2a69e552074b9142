// The objects that `setTimeout`, `setInterval` and `setImmediate` return to an agent.
import { AsyncResource } from 'node:async_hooks';
import type { Task } from '../event-loop/task.js';
import { type Agent, running } from './agent.js';

export type Callback = (...rest: unknown[]) => void;

const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** The timers that have been turned into numbers, by which they can be cleared too. */
const numbered = new WeakMap<Agent['loop'], Map<number, Timeout>>();

/** Being an async resource carries an `AsyncLocalStorage` over to the callback, as in Node. */
abstract class Handle extends AsyncResource {
  protected readonly loop: Agent['loop'];
  protected task: Task | undefined;
  protected isRefed = true;
  readonly #callback: Callback;
  readonly #given: readonly unknown[];

  constructor(agent: Agent, callback: Callback, given: readonly unknown[]) {
    super('chestlock.timer');
    if (typeof callback !== 'function') {
      const error = new TypeError('The "callback" argument must be of type function');
      throw Object.assign(error, { code: 'ERR_INVALID_ARG_TYPE' });
    }
    running.onCallbackRequest?.();
    this.loop = agent.loop;
    this.#callback = callback;
    this.#given = given;
  }

  ref(): this {
    return this.#setRefed(true);
  }

  unref(): this {
    return this.#setRefed(false);
  }

  hasRef(): boolean {
    return this.isRefed;
  }

  close(): this {
    if (this.task) this.loop.remove(this.task);
    this.task = undefined;
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  protected call(): void {
    this.runInAsyncScope(this.#callback, this, ...this.#given);
  }

  #setRefed(isRefed: boolean): this {
    this.isRefed = isRefed;
    if (this.task) this.task.keepsAlive = isRefed;
    return this;
  }
}

export class Immediate extends Handle {
  /** Has the real `clearImmediate` ignore it. That would lower Node's count of immediates, which then stop running. */
  readonly _destroyed = true;

  constructor(agent: Agent, callback: Callback, given: readonly unknown[]) {
    super(agent, callback, given);
    this.task = this.loop.add({ kind: 'immediate', keepsAlive: true, run: () => this.call() });
  }
}

export class Timeout extends Handle {
  readonly #agent: Agent;
  readonly #delayMs: number;
  readonly #repeats: boolean;
  readonly #number: number;

  /** The timer that a value stands for, if it is a virtual one. */
  static find(agent: Agent | undefined, value: unknown): Timeout | undefined {
    if (value instanceof Timeout) return value;
    const isNumber = typeof value === 'number' || typeof value === 'string';
    return agent && isNumber ? numbered.get(agent.loop)?.get(Number(value)) : undefined;
  }

  constructor(agent: Agent, callback: Callback, delay: unknown, given: readonly unknown[], repeats: boolean) {
    super(agent, callback, given);
    const delayMs = +(delay as number);
    this.#agent = agent;
    this.#delayMs = delayMs >= 1 && delayMs <= LONGEST_DELAY_MS ? Math.trunc(delayMs) : 1;
    this.#repeats = repeats;
    this.#number = this.#start().id;
  }

  /** Starts it again, also if it has fired, unless it was cleared. */
  refresh(): this {
    if (this.task && this.#agent.loop === this.loop) this.#start();
    return this;
  }

  [Symbol.toPrimitive](): number {
    numbered.set(this.loop, (numbered.get(this.loop) ?? new Map()).set(this.#number, this));
    return this.#number;
  }

  #start(): Task {
    const origin = this.task?.origin;
    this.close();
    this.#agent.dependOnClock();
    const label = `${this.#repeats ? 'setInterval' : 'setTimeout'}(${this.#delayMs})`;
    const task = this.loop.addTimer(this.#delayMs, () => this.#fire(), label, origin);
    task.keepsAlive = this.isRefed;
    this.task = task;
    return task;
  }

  /** Node counts an interval's next round from before the callback, but queues it afterwards. */
  #fire(): void {
    if (this.#repeats) this.refresh();
    this.call();
    if (this.#repeats && this.task) this.loop.requeue(this.task);
  }
}
