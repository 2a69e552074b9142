import type { Access, NativeAccess, Target, Value, View, WaitResult } from '../baton/intercept.js';
import type { InputError } from '../errors.js';
import type { Sleep } from '../sync/environment.js';
import { ClockReader, toVirtualMs } from './clock-reader.js';
import { type Host, runHosted } from './sandbox.js';

/** A primitive that still sleeps after this many looks for dead threads will sleep for ever. */
const MAX_RECHECKS = 16;

/** Runs `setup` or `check`. No other thread runs meanwhile, so nothing is a step and no wait can be notified. */
export class SoloHost implements Host {
  readonly who: string;
  readonly #killed: number;
  readonly #clock = new ClockReader();
  #clockMs: number;
  #rechecks = 0;
  #refusal: InputError | undefined;

  constructor(who: string, clockMs = 0, killed = 0) {
    this.who = who;
    this.#clockMs = clockMs;
    this.#killed = killed;
  }

  /** Returns what `body` returned or threw. It throws only if the scenario can't be searched. */
  run<T>(body: () => T): { readonly returned: T } | { readonly thrown: unknown } {
    try {
      const returned = runHosted(this, body);
      if (!this.#refusal) return { returned };
    } catch (thrown) {
      if (!this.#refusal) return { thrown };
    }
    throw this.#refusal;
  }

  refuse(error: InputError): never {
    this.#refusal ??= error;
    throw error;
  }

  locate(): number {
    return 0;
  }

  access(_access: Access, native: NativeAccess, { view, index }: Target, operand?: Value, replacement?: Value): Value {
    return native(view, index, operand, replacement);
  }

  read(view: View, index: number): Value {
    return view[index] as Value;
  }

  write(view: View, index: number, value: Value): void {
    view[index] = value;
  }

  wait({ view, index }: Target, expected: Value, timeoutMs: number): WaitResult {
    if (view[index] !== expected) return 'not-equal';
    this.#pass(timeoutMs, 'in Atomics.wait');
    return 'timed-out';
  }

  sleep({ words, at, value, subject }: Sleep, timeoutMs: number, recheckMs: number): void {
    if (words[at] !== value) return;
    const rechecks = this.#killed !== 0 && this.#rechecks++ < MAX_RECHECKS;
    this.#pass(rechecks ? Math.min(timeoutMs, recheckMs) : timeoutMs, `for ${subject.label}`);
  }

  notify(): number {
    return 0;
  }

  now(): number {
    this.#clockMs = this.#clock.read(this.#clockMs);
    return this.#clockMs;
  }

  killed(): number {
    return this.#killed;
  }

  #pass(durationMs: number, where: string): void {
    if (!Number.isFinite(durationMs)) throw new Error(`it would wait for ever ${where}`);
    this.#clockMs += toVirtualMs(durationMs);
  }
}
