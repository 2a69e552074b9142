import type { Outcome } from '../world/memory/refusal.js';
import type { Exit, Item, Place } from '../world/views.js';

/** Collects what a robot does in a move, to tell it as one sentence. */
export class Narrator {
  readonly #name: string;
  #deeds: string[] = [];
  #verb: string | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  /** Notes an action, if it succeeded. `party` follows the item: " to Marrow". */
  note(verb: string, outcome: Outcome<{ item: Item; price?: number }>, party = ''): void {
    if (!outcome.ok) return;
    this.#deeds.push(
      `${verb} ${outcome.item.name}${party}${outcome.price === undefined ? '' : ` for ${outcome.price}`}`,
    );
  }

  /** Notes a wait for a chest, as `describeWait` words it. */
  noteWait(wait: string): void {
    this.#deeds.push(wait);
  }

  noteExit(exit: Exit | string): void {
    this.#verb = typeof exit === 'string' ? exit.toUpperCase() : exit.verb;
  }

  /** The sentence for the move that has ended at `place`. */
  tell(place: Place): string {
    const end = this.#verb === undefined ? `stayed at ${place.name}` : `went ${this.#verb} to ${place.name}`;
    const sentence = `${this.#name} ${this.#deeds.length === 0 ? end : `${this.#deeds.join(', ')} and ${end}`}`;
    this.#deeds = [];
    this.#verb = undefined;
    return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
  }
}
