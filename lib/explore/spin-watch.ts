// A thread that keeps repeating operations which change nothing, and keeps getting the same answers, is spinning. It
// runs on alone, with no scheduling points, for up to `maxSpins` operations. If the loop ends meanwhile it was bounded,
// and the searches are told to unroll it. If not, the thread is set aside until a word that it reads changes.
import type { Target, Value, View } from '../baton/intercept.js';
import type { MemoryMap } from '../baton/memory-map.js';
import { Actor, MAX_WATCHES, Run, type Stage, WATCH_WORDS } from './stage.js';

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

  /** Tells the other threads' referees which words would end the spin. */
  publish(stage: Stage, memory: MemoryMap, thread: number): void {
    let watches = 0;
    for (const { view, address } of this.#probes) {
      const size = Math.min(view.BYTES_PER_ELEMENT, WORD_BYTES);
      for (let word = address; word < address + view.BYTES_PER_ELEMENT; word += size) {
        const at = Actor.watches + watches++ * WATCH_WORDS;
        stage.set(thread, at + WATCH_ADDRESS, word);
        stage.set(thread, at + WATCH_SIZE, size);
        stage.set(thread, at + WATCH_VALUE, memory.peek(word, size));
      }
    }
    stage.set(thread, Actor.watched, watches);
    stage.set(thread, Actor.knownKilled, stage.read(Run.killed));
  }
}

/** Whether a word that a spinning thread reads differs from what it last saw, or a thread has died since. */
export function isWatchChanged(stage: Stage, memory: MemoryMap, thread: number): boolean {
  if (stage.get(thread, Actor.knownKilled) !== stage.read(Run.killed)) return true;
  for (let watch = 0; watch < stage.get(thread, Actor.watched); watch++) {
    const at = Actor.watches + watch * WATCH_WORDS;
    const value = memory.peek(stage.get(thread, at + WATCH_ADDRESS), stage.get(thread, at + WATCH_SIZE));
    if (value !== stage.get(thread, at + WATCH_VALUE)) return true;
  }
  return false;
}
