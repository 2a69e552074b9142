// What a game may add to opening and closing a chest: a time to hold it for, and narration.
import type { DealOutcome, ItemOutcome } from '../world/hunt-rules.js';
import type { Hunter } from '../world/hunter.js';
import type { Item } from '../world/views.js';
import { durationsOf } from './game-time.js';
import type { GroupContext } from './group-context.js';
import { Activity } from './group-record.js';
import type { Narrator } from './narrator.js';
import type { Chest } from './strategy.js';

/** One player's access to chests. In a game that adds nothing, it is the `Hunter` itself. */
export interface ChestAccess {
  openChest(): Chest;
  tryOpenChest(timeoutMs: number): Chest | undefined;
  closeChest(): void;
}

class NarratedChest implements Chest {
  readonly #chest: Chest;
  readonly #narrator: Narrator;

  constructor(chest: Chest, narrator: Narrator) {
    this.#chest = chest;
    this.#narrator = narrator;
  }

  get items(): readonly Item[] {
    return this.#chest.items;
  }

  take(): ItemOutcome {
    const outcome = this.#chest.take();
    this.#narrator.note('took', outcome);
    return outcome;
  }

  sell(item: Item | undefined): DealOutcome {
    const outcome = this.#chest.sell(item);
    this.#narrator.note('sold', outcome);
    return outcome;
  }
}

/** Keeps each chest locked for `holdMs`, and tells the narrator what is done there. */
export class ChestOpener implements ChestAccess {
  protected readonly hunter: Hunter;
  protected readonly narrator: Narrator | undefined;
  readonly #context: GroupContext;
  readonly #holds: boolean;
  readonly #nextHoldMs: () => number;
  #openedMs = 0;
  #hasHeld = false;

  constructor(hunter: Hunter, narrator: Narrator | undefined, context: GroupContext, player: number) {
    this.hunter = hunter;
    this.narrator = narrator;
    this.#context = context;
    this.#holds = context.settings.holdMs > 0;
    this.#nextHoldMs = durationsOf(context.settings, 'holdMs', player);
  }

  beginMove(): void {
    this.#hasHeld = false;
  }

  openChest(): Chest {
    return this.#opened(this.hunter.openChest());
  }

  tryOpenChest(timeoutMs: number): Chest | undefined {
    const chest = this.hunter.tryOpenChest(timeoutMs);
    return chest && this.#opened(chest);
  }

  closeChest(): void {
    if (this.#holds) this.#hold();
    this.hunter.closeChest();
  }

  #opened(chest: Chest): Chest {
    if (this.#holds) this.#openedMs = this.#context.time.now();
    return this.narrator === undefined ? chest : new NarratedChest(chest, this.narrator);
  }

  /** Only a move's first opening is untimed, or a loop of them would escape the time limit. */
  #hold(): void {
    const { group, time } = this.#context;
    if (!this.#hasHeld) group.activity = Activity.untimed;
    this.#hasHeld = true;
    time.sleepUntil(this.#openedMs + this.#nextHoldMs());
    group.activity = Activity.running;
  }
}
