// What a strategy module is, and what it may see and do.
import type { Random } from '../../random.js';
import type { CommandOutcome } from '../world/commands.js';
import type { Shop } from '../world/dealings.js';
import type { DealOutcome, ItemOutcome } from '../world/hunt-rules.js';
import type { Outcome } from '../world/memory/refusal.js';
import type { Exit, Item, Place } from '../world/views.js';

/** An open chest. Its place is locked, and it can be used only until the callback returns. */
export interface Chest {
  /** What is in it now, in order of arrival. */
  readonly items: readonly Item[];
  /** Takes a random item. This is the move's take. */
  take(): ItemOutcome;
  /** Puts an item in, for a whole 80-120% of its value. This is the move's sale. */
  sell(item: Item | undefined): DealOutcome;
}

/** The terminal, while its lock is held. */
export interface Terminal {
  say(...lines: string[]): void;
  /** Asks for a line. Undefined means the end of input. At a real terminal the Tab key offers `completions`. */
  ask(question: string, options?: { readonly completions?: readonly string[] }): Promise<string | undefined>;
}

/**
 * One player's view of one move. In a move a player may make one sale and one take, and then leave. An action that
 * isn't allowed, or lost its race, gives `{ ok: false, reason }` and changes nothing.
 */
export interface Turn<Data = unknown> {
  readonly name: string;
  /** The `data` that this player was given. */
  readonly data: Data;
  /** This player's own generator, seeded from the game's seed. */
  readonly random: Random;
  readonly place: Place;
  /** The exits that this player can use now, one for each verb. */
  readonly exits: readonly Exit[];
  /** What this player carries, in order of arrival. */
  readonly backpack: readonly Item[];
  /** How many items the backpack holds. */
  readonly slots: number;
  readonly money: number;
  /** Counting this one. */
  readonly movesLeft: number;
  /** The shops in this place. */
  readonly shops: readonly Shop[];

  /** Waits for this place's lock, and calls `use` holding it. `use` must not go, nest, or return a promise. */
  withChest<Result>(use: (chest: Chest) => Result): Result;
  /** As `withChest`, but is refused if the chest stays busy for `timeoutMs` (default: 0). */
  tryWithChest<Result>(
    use: (chest: Chest) => Result,
    options?: { readonly timeoutMs?: number },
  ): Outcome<{ readonly value: Result }>;
  /** Leaves by an exit, or by a verb. It ends the move's actions. A player who doesn't go, stays. */
  go(exit: Exit | string | undefined): Outcome;

  /** Buys from a shop here. This is the move's take. */
  buy(item: Item | undefined, shop: Shop | string): DealOutcome;
  /** Sells to a shop here. This is the move's sale. */
  sell(item: Item | undefined, shop: Shop | string): DealOutcome;
  /** What a shop asks for an item of its own, or offers for one of this player's. */
  price(item: Item, shop: Shop | string): number | undefined;
  /** Gathers in a forest or mine. This is the move's take. The name defaults to the item's kind. */
  gather(name?: string): ItemOutcome;
  /** Crafts an item of a kind. This is the move's take. The name defaults to the kind. */
  craft(kind: string, name?: string): ItemOutcome;
  /** Takes a chosen item out of the chest. This is the move's take. */
  pickUp(item: Item | undefined): ItemOutcome;
  /** Leaves an item in the chest, for no money. This is the move's sale. */
  drop(item: Item | undefined): Outcome;
  /** Runs any command of the rules. Gaining an item by it is the move's take, and losing one its sale. */
  execute(command: string, ...args: (string | number)[]): CommandOutcome;

  /** Prints lines together, under the terminal lock. They wait for an open chest to close, or for a human's move. */
  say(...lines: string[]): void;
  /** Waits for the terminal lock, and holds it until `use` returns or its promise settles. Await that promise. */
  withTerminal<Result>(use: (terminal: Terminal) => Result): Result;
  /** Leaves the game when this move returns. The move isn't counted. */
  quit(): void;
}

/** What `setup` is told. */
export type PlayerSetup<Data = unknown> = Pick<Turn<Data>, 'name' | 'data' | 'random'>;

/** How a player plays. It runs in that player's thread. */
export interface Strategy<State = undefined, Data = unknown> {
  /** Makes this player's private state. If the player moves to a new thread after a death, it is called again. */
  setup?(player: PlayerSetup<Data>): State | Promise<State>;
  /** Makes one move. It may be async. If it throws, the player has failed. */
  move(turn: Turn<Data>, state: State): unknown;
}

/**
 * Gives a strategy module's default export its types. A plain object works too.
 *
 * @example
 * export default defineStrategy({
 *   setup: () => ({ taken: 0 }),
 *   move(turn, state) {
 *     if (turn.withChest((chest) => chest.take().ok)) state.taken++;
 *     turn.go(turn.random.pick(turn.exits));
 *   },
 * });
 */
export function defineStrategy<State = undefined, Data = unknown>(
  strategy: Strategy<State, Data>,
): Strategy<State, Data> {
  return strategy;
}
