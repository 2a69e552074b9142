import type { Hash } from './partial-order.js';

/** Each slot of an open-addressed table. `BUDGET` is stored plus one, so that 0 marks a free slot. */
const HIGH = 0;
const LOW = 1;
const BUDGET = 2;
const SLOT_WORDS = 3;

const FIRST_SLOTS = 2 ** 10;
/** About 200 MB. Past it nothing more is remembered, which repeats work but leaves nothing out. */
const MAX_SLOTS = 2 ** 24;
const MAX_BUDGET = 2 ** 30;

/** The transitions that a search has taken, each with the most preemptions that it had left afterwards. */
export class Visited {
  #slots = new Int32Array(FIRST_SLOTS * SLOT_WORDS);
  #used = 0;

  /** Notes a visit. It returns false if an earlier one with as large a budget has covered all that can follow. */
  add({ high, low }: Hash, preemptionsLeft: number): boolean {
    const budget = Math.min(preemptionsLeft, MAX_BUDGET) + 1;
    const at = this.#find(high, low);
    const earlier = this.#slots[at + BUDGET] as number;
    if (earlier >= budget) return false;
    if (earlier === 0 && this.#used * 2 > MAX_SLOTS) return true;
    this.#put(at, high, low, budget);
    const capacity = this.#slots.length / SLOT_WORDS;
    if (earlier === 0 && ++this.#used * 2 > capacity && capacity < MAX_SLOTS) this.#grow();
    return true;
  }

  #find(high: number, low: number): number {
    const slots = this.#slots;
    const mask = slots.length / SLOT_WORDS - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SLOT_WORDS;
      if (slots[at + BUDGET] === 0 || (slots[at + HIGH] === high && slots[at + LOW] === low)) return at;
    }
  }

  #put(at: number, high: number, low: number, budget: number): void {
    this.#slots[at + HIGH] = high;
    this.#slots[at + LOW] = low;
    this.#slots[at + BUDGET] = budget;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT_WORDS) {
      const high = old[at + HIGH] as number;
      const low = old[at + LOW] as number;
      if (old[at + BUDGET] !== 0) this.#put(this.#find(high, low), high, low, old[at + BUDGET] as number);
    }
  }
}
