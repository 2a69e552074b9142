// Opening and closing the chest of a player's place.
import { ChestlockError } from '../errors.js';
import { clock } from '../threads/clock.js';
import type { DealOutcome, Hunter, ItemOutcome } from '../world/hunter.js';
import { HolderWord } from '../world/layout.js';
import type { Store } from '../world/store.js';
import type { Item } from '../world/views.js';
import type { Narrator } from './narrator.js';
import { Activity } from './seat-record.js';
import type { Chest } from './strategy.js';
import type { Surroundings } from './surroundings.js';

/** In place of an opening's number. */
const CLOSED = -1;
/** Openings are numbered round and round, so that a number always fits V8's small integers. */
const LAST_OPENING = 2 ** 30 - 1;

export function chestMisuse(message: string): ChestlockError {
  return new ChestlockError('ERR_CHEST_MISUSE', message);
}

/** One opening of a chest, as a strategy sees it. */
class OpenChest implements Chest {
  readonly #opener: ChestOpener;
  readonly #opening: number;

  constructor(opener: ChestOpener, opening: number) {
    this.#opener = opener;
    this.#opening = opening;
  }

  get items(): readonly Item[] {
    const opener = this.#opener;
    return opener.hunter.engine.views.items(opener.placeOf(this.#opening));
  }

  take(): ItemOutcome {
    const opener = this.#opener;
    const outcome = opener.hunter.take(opener.placeOf(this.#opening));
    opener.narrator?.note('took', outcome);
    return outcome;
  }

  sell(item: Item | undefined): DealOutcome {
    const opener = this.#opener;
    const outcome = opener.hunter.sell(opener.placeOf(this.#opening), item as Item);
    opener.narrator?.note('sold', outcome);
    return outcome;
  }
}

/** One player's access to chests: at most one is open, and its place's lock is held for that long. */
export class ChestOpener {
  readonly hunter: Hunter;
  readonly narrator: Narrator | undefined;
  private readonly store: Store;
  private readonly around: Surroundings;
  private readonly holdMs: number;
  private place = 0;
  private opening = CLOSED;
  private lastOpening = 0;
  private openedMs = 0;
  private hasHeld = false;
  /** What was said while the chest was open. */
  private unsaid: unknown[] | undefined = undefined;

  constructor(hunter: Hunter, narrator: Narrator | undefined, around: Surroundings) {
    this.hunter = hunter;
    this.narrator = narrator;
    this.store = hunter.engine.store;
    this.around = around;
    this.holdMs = around.settings.holdMs;
  }

  beginMove(): void {
    this.hasHeld = false;
  }

  get isOpen(): boolean {
    return this.opening !== CLOSED;
  }

  /** The place of an opening that must be the present one. */
  placeOf(opening: number): number {
    if (opening !== this.opening) throw chestMisuse('a chest was used after withChest() had ended');
    return this.place;
  }

  open(): Chest {
    this.store.lockHolder(this.placeToOpen());
    return this.opened();
  }

  tryOpen(timeoutMs: number): Chest | undefined {
    const { store } = this;
    return store.lockFor(store.read(this.placeToOpen() + HolderWord.lock), timeoutMs) ? this.opened() : undefined;
  }

  /** Lends an open chest to a strategy's callback, and then closes it. */
  lend<Result>(chest: Chest, use: (chest: Chest) => Result): Result {
    try {
      const result = use(chest);
      return result instanceof Promise ? refusePromise(result) : result;
    } finally {
      this.close();
    }
  }

  close(): void {
    if (this.holdMs > 0) this.hold();
    this.opening = CLOSED;
    this.store.unlockTo(0);
    if (this.unsaid !== undefined) this.sayUnsaid(this.unsaid);
  }

  /** Keeps lines back until the chest closes, since the terminal's lock comes before a place's. */
  sayLater(lines: readonly unknown[]): void {
    this.unsaid = (this.unsaid ?? []).concat(lines);
  }

  private placeToOpen(): number {
    if (this.opening !== CLOSED) throw chestMisuse('withChest() was called inside withChest()');
    this.place = this.hunter.place;
    return this.place;
  }

  private opened(): Chest {
    if (this.holdMs > 0) this.openedMs = clock();
    this.opening = this.lastOpening = (this.lastOpening + 1) & LAST_OPENING;
    return new OpenChest(this, this.opening);
  }

  private sayUnsaid(lines: unknown[]): void {
    this.unsaid = undefined;
    this.around.terminal.say(lines);
  }

  /** The `holdMs` dial. Only a move's first opening is excused from the time limit, or a loop of them would be too. */
  private hold(): void {
    const { seat, board } = this.around;
    if (!this.hasHeld) seat.activity = Activity.excused;
    this.hasHeld = true;
    board.sleepUntil(this.openedMs + this.holdMs);
    seat.activity = Activity.running;
  }
}

function refusePromise(promise: Promise<unknown>): never {
  // It will go on to find the chest closed. That rejection must not kill the thread that others share.
  promise.catch(() => {});
  throw new ChestlockError('ERR_ASYNC_CALLBACK', "withChest() holds a lock, so its callback can't be async");
}
