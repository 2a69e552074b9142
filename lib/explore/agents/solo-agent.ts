import {
  type Access,
  addressesFor,
  type MemoryMap,
  type NativeAccess,
  NOBODY,
  type PortOperation,
  PortWord,
  type Target,
  type Value,
  type View,
  type WaitResult,
} from '../../runtime/internal.js';
import type { Sleep } from '../../sync/internal.js';
import { NOWHERE, PORTS } from '../execution/addresses.js';
import { type Execution, Run, Status, ThreadWord } from '../execution/execution.js';
import { offerOf } from '../execution/tasks-on-offer.js';
import { Field } from '../execution/trace.js';
import { asyncSetup } from '../scenario/refusals.js';
import type { Mail } from './mail.js';
import { ScenarioAgent } from './scenario-agent.js';

/** A primitive that still sleeps after this many looks for dead threads will sleep for ever. */
const MAX_RECHECKS = 16;

/** `stuck`: its promise can never settle. `endless`: its tasks outlast `maxSteps`. */
export type SoloEnd =
  | { readonly how: 'returned'; readonly value: unknown }
  | { readonly how: 'threw'; readonly thrown: unknown }
  | { readonly how: 'stuck' | 'endless' };

/** Runs `setup` or `check`. No other thread runs meanwhile, so only the tasks of its event loop are steps. */
export class SoloAgent extends ScenarioAgent {
  override readonly isAlone = true;
  #end: SoloEnd | { readonly how: 'refused'; readonly thrown: unknown } | undefined;
  #rechecks = 0;
  /** The next free address for a buffer that it waits on. They lie just below the ports'. */
  #freeEnd = PORTS;

  constructor(execution: Execution, who: 'setup' | 'check', memory: MemoryMap, mail: Mail) {
    super(execution, execution.executor, who, memory, mail);
  }

  /** It throws only if the scenario can't be searched. */
  run(body: () => unknown): SoloEnd {
    let value: unknown;
    this.#end = undefined as SoloEnd | undefined;
    this.#rechecks = 0;
    this.#freeEnd = PORTS;
    this.play(() => {
      value = body();
      return value;
    });
    const end = this.#end as SoloEnd | { how: 'refused'; thrown: unknown } | undefined;
    if (end?.how === 'refused') throw end.thrown;
    if (this.who === 'setup' && (value instanceof Promise || (!end && !this.loop.isEmpty))) throw asyncSetup();
    return end ?? { how: 'returned', value };
  }

  protected override awaitTask(): boolean {
    if (this.who === 'setup' || !this.madeLoop || this.madeLoop.isEmpty) {
      if (this.isPending) this.#end = { how: 'stuck' };
      return false;
    }
    const { trace, clock, settings } = this.execution;
    const { tasks } = offerOf(this.loop.enabled(), clock.nowMs, this.scheduler.rechecks);
    const { hasWork } = this;
    if (!tasks.some(({ dueMs }) => hasWork || dueMs === undefined)) {
      if (hasWork) this.#end = { how: 'stuck' };
      return false;
    }
    if (trace.length >= settings.maxSteps) this.#end = { how: 'endless' };
    this.execution.run[Run.wasQuiet] = 1;
    return this.#end === undefined;
  }

  protected override end(thrown: unknown, isRefused: boolean): void {
    this.#end = { how: isRefused ? 'refused' : 'threw', thrown };
  }

  override locate(): number {
    return 0;
  }

  override access(
    _access: Access,
    native: NativeAccess,
    { view, index }: Target,
    operand?: Value,
    replacement?: Value,
  ): Value {
    return native(view, index, operand, replacement);
  }

  override wait({ view, index }: Target, expected: Value, timeoutMs: number): WaitResult {
    if (view[index] !== expected) return 'not-equal';
    this.#pass(timeoutMs, 'in Atomics.wait');
    return 'timed-out';
  }

  override sleep({ words, at, value, subject }: Sleep, timeoutMs: number, recheckMs: number): void {
    if (words[at] !== value) return;
    const rechecks = this.killed() !== 0 && this.#rechecks++ < MAX_RECHECKS;
    this.#pass(rechecks ? Math.min(timeoutMs, recheckMs) : timeoutMs, `for ${subject.label}`);
  }

  override notify(target: Target, count: number): number {
    return this.loop.isEmpty ? 0 : this.execution.queues.notify(this.compareAsync(target), count, NOWHERE);
  }

  protected override compareAsync({ view, index }: Target): number {
    return this.#startOf(view) + view.byteOffset + index * view.BYTES_PER_ELEMENT;
  }

  /** The threads have ended, so their ports are free to use. */
  override trespass(): void {}

  /** A thread that was left listening would answer on real Node, but runs no more here. */
  override step(operation: PortOperation, port: number): number {
    const { execution, portTable } = this;
    const owner = portTable.get(port, PortWord.owner);
    const isHeard = portTable.get(port, PortWord.started) === 1 && portTable.get(port, PortWord.closed) === 0;
    const isThread = owner !== NOBODY && owner !== this.thread;
    if (operation === 'post' && isHeard && isThread && execution.get(owner, ThreadWord.status) === Status.listening) {
      const advice = 'no thread runs during check, so ask from a thread, or keep the answer in shared memory';
      this.refuseUnmodelled(`sent a message to thread "${execution.names[owner]}"`, advice);
    }
    return NOWHERE;
  }

  protected override mark(flag: number): void {
    const { trace, step } = this.execution;
    if (step >= 0 && trace.get(step, Field.thread) === this.thread) trace.mark(flag);
  }

  override created(): void {}

  override wake(): void {}

  override answered(): void {}

  override follow(): void {}

  #startOf(view: View): number {
    const buffer = view.buffer as SharedArrayBuffer;
    const known = this.memory.probe(buffer);
    if (known !== undefined) return known;
    this.#freeEnd -= addressesFor(buffer);
    this.memory.place(buffer, this.#freeEnd);
    return this.#freeEnd;
  }

  #pass(durationMs: number, where: string): void {
    if (!Number.isFinite(durationMs)) throw new Error(`it would wait for ever ${where}`);
    this.execution.clock.advanceTo(this.execution.clock.deadlineAfter(durationMs));
  }
}
