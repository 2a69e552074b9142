// The words that a spinning thread reads, so that any thread can tell when it would stop.
import type { MemoryMap, Target, Value, View } from '../../runtime/internal.js';
import { type Execution, MAX_WATCHES, Run, ThreadWord, WATCH_WORDS } from './execution.js';

/** Each watch covers at most one 32-bit word, so an operation on a 64-bit element takes two. */
const WORD_BYTES = 4;
const MAX_PROBES = MAX_WATCHES / 2;
const WATCH_ADDRESS = 0;
const WATCH_SIZE = 1;
const WATCH_VALUE = 2;

/** An operation that changed nothing. */
interface Probe {
  readonly op: number;
  readonly view: View;
  readonly index: number;
  readonly address: number;
  readonly operand: Value | undefined;
  readonly replacement: Value | undefined;
  readonly value: Value;
  count: number;
}

/** What one thread has read since it last changed anything or saw anything change. */
export class SpinWatch {
  #probes: Probe[] = [];

  clear(): void {
    if (this.#probes.length > 0) this.#probes = [];
  }

  /** The earlier operation that this one would repeat, with the same answer. */
  find(op: number, { view, index, address }: Target, operand?: Value, replacement?: Value): Probe | undefined {
    for (const probe of this.#probes) {
      if (probe.address !== address || probe.view.BYTES_PER_ELEMENT !== view.BYTES_PER_ELEMENT) continue;
      if (probe.op !== op || probe.operand !== operand || probe.replacement !== replacement) continue;
      if (Object.is(view[index], probe.value)) return probe;
    }
    return undefined;
  }

  /** Notes an operation that changed nothing, and returns how often it has now been made. */
  note(op: number, target: Target, operand?: Value, replacement?: Value): number {
    if (this.isStale()) this.clear();
    const probe = this.find(op, target, operand, replacement);
    if (probe) return ++probe.count;
    if (this.#probes.length === MAX_PROBES) this.clear();
    const { view, index, address } = target;
    this.#probes.push({ op, view, index, address, operand, replacement, value: view[index] as Value, count: 1 });
    return 1;
  }

  /** Whether any of the answers would be different now. */
  isStale(): boolean {
    return this.#probes.some(({ view, index, value }) => !Object.is(view[index], value));
  }

  get highestCount(): number {
    return Math.max(...this.#probes.map(({ count }) => count));
  }

  /** Tells the other threads' schedulers which words would end the spin. */
  publish(execution: Execution, memory: MemoryMap, thread: number): void {
    let watches = 0;
    for (const { view, address } of this.#probes) {
      const size = Math.min(view.BYTES_PER_ELEMENT, WORD_BYTES);
      for (let word = address; word < address + view.BYTES_PER_ELEMENT; word += size) {
        const at = ThreadWord.watches + watches++ * WATCH_WORDS;
        execution.set(thread, at + WATCH_ADDRESS, word);
        execution.set(thread, at + WATCH_SIZE, size);
        execution.set(thread, at + WATCH_VALUE, memory.peek(word, size) as number);
      }
    }
    execution.set(thread, ThreadWord.watched, watches);
    execution.set(thread, ThreadWord.knownKilled, execution.read(Run.killed));
  }
}

/** Whether a word that a spinning thread reads differs from what it last saw, or a thread has died since. */
export function isWatchChanged(execution: Execution, memory: MemoryMap, thread: number): boolean {
  if (execution.get(thread, ThreadWord.knownKilled) !== execution.read(Run.killed)) return true;
  for (let watch = 0; watch < execution.get(thread, ThreadWord.watched); watch++) {
    const at = ThreadWord.watches + watch * WATCH_WORDS;
    const value = memory.peek(execution.get(thread, at + WATCH_ADDRESS), execution.get(thread, at + WATCH_SIZE));
    // Memory that this thread doesn't know is the spinner's own, which nobody else can have changed.
    if (value !== undefined && value !== execution.get(thread, at + WATCH_VALUE)) return true;
  }
  return false;
}
