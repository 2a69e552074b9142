import { ChestlockError, invalidOption } from '../errors.js';
import type { Random } from '../random.js';
import type { CommandOutcome } from '../world/commands.js';
import type { Shop } from '../world/dealings.js';
import * as dealings from '../world/dealings.js';
import type { DealOutcome, Hunter, ItemOutcome } from '../world/hunter.js';
import { type Outcome, refuse } from '../world/refusal.js';
import type { Exit, Item, Place } from '../world/views.js';
import { Status } from './board.js';
import { ChestOpener, chestMisuse } from './chest.js';
import { Narrator } from './narrator.js';
import type { SeatedPlayer } from './seat-task.js';
import type { Chest, Terminal, Turn } from './strategy.js';
import type { Surroundings } from './surroundings.js';

function moveEnded({ name }: Turn): ChestlockError {
  return new ChestlockError('ERR_MOVE_ENDED', `${name}'s turn was used after the move had ended`);
}

function nameOfShop(shop: Shop | string): string {
  return String(typeof shop === 'string' ? shop : shop?.name);
}

/** The `Turn` that a strategy is given. The members that `Turn` lacks are for the seat and the built-in humans. */
export class LiveTurn implements Turn {
  readonly name: string;
  readonly data: unknown;
  readonly random: Random;
  readonly #hunter: Hunter;
  readonly #index: number;
  readonly #around: Surroundings;
  readonly #chests: ChestOpener;
  readonly #narrator: Narrator | undefined;
  #isMoving = false;
  #status = Status.playing;

  constructor(player: SeatedPlayer, hunter: Hunter, random: Random, around: Surroundings) {
    this.name = player.name;
    this.data = player.data;
    this.random = random;
    this.#hunter = hunter;
    this.#index = player.index;
    this.#around = around;
    this.#narrator = around.settings.narrate && !player.isHuman ? new Narrator(player.name) : undefined;
    this.#chests = new ChestOpener(hunter, this.#narrator, around);
  }

  beginMove(): void {
    this.#isMoving = true;
    this.#chests.beginMove();
    this.#hunter.beginMove();
  }

  /** Ends a move whose strategy has returned. It gives the status that the player has asked for. */
  endMove(): Status {
    if (this.#around.terminal.isHeld) {
      throw new ChestlockError(
        'ERR_TERMINAL_MISUSE',
        'the move ended while the terminal was held: await withTerminal()',
      );
    }
    if (this.#narrator !== undefined && this.#status !== Status.quit) this.say(this.#narrator.tell(this.place));
    this.#isMoving = false;
    return this.#status;
  }

  /** Ends a move that threw. The strategy may still be running, but can touch nothing more. */
  abandonMove(): void {
    const { store } = this.#hunter.engine;
    this.#isMoving = false;
    store.rollBack();
    store.unlockTo(0);
    this.#around.terminal.release();
  }

  /** The player in the world, for as long as the move lasts. */
  get hunter(): Hunter {
    if (!this.#isMoving) throw moveEnded(this);
    return this.#hunter;
  }

  get place(): Place {
    const { engine, place } = this.hunter;
    return engine.views.place(place);
  }

  get exits(): readonly Exit[] {
    return this.hunter.exits;
  }

  get backpack(): readonly Item[] {
    return this.hunter.backpack.items();
  }

  get slots(): number {
    return this.#hunter.slots;
  }

  get money(): number {
    return this.hunter.money;
  }

  get movesLeft(): number {
    return this.#around.settings.moves - this.#around.board.movesOf(this.#index);
  }

  get shops(): readonly Shop[] {
    return dealings.shopsNear(this.hunter, () => this.#checkMoving());
  }

  withChest<Result>(use: (chest: Chest) => Result): Result {
    if (!this.#isMoving) throw moveEnded(this);
    const chests = this.#chests;
    return chests.lend(chests.open(), use);
  }

  tryWithChest<Result>(use: (chest: Chest) => Result, { timeoutMs = 0 } = {}): Outcome<{ readonly value: Result }> {
    if (typeof timeoutMs !== 'number' || !(timeoutMs >= 0)) throw invalidOption('timeoutMs', '0 or more', timeoutMs);
    const chest = this.tryOpenChest(timeoutMs);
    return chest === undefined ? refuse('the chest is busy') : { ok: true, value: this.#chests.lend(chest, use) };
  }

  /** Opens the chest until `closeChest`, so that a human can hold it while thinking. */
  openChest(): Chest {
    this.#checkMoving();
    return this.#chests.open();
  }

  tryOpenChest(timeoutMs: number): Chest | undefined {
    this.#checkMoving();
    return this.#chests.tryOpen(timeoutMs);
  }

  closeChest(): void {
    this.#chests.close();
  }

  go(exit: Exit | string | undefined): Outcome {
    if (this.#chests.isOpen) throw chestMisuse('go() was called inside withChest()');
    const outcome = this.hunter.go(exit);
    if (this.#narrator !== undefined && outcome.ok) this.#narrator.noteExit(exit as Exit | string);
    return outcome;
  }

  buy(item: Item | undefined, shop: Shop | string): DealOutcome {
    const name = nameOfShop(shop);
    return this.#told('bought', dealings.deal(this.hunter, 'buy', item as Item, name), ` from ${name}`);
  }

  sell(item: Item | undefined, shop: Shop | string): DealOutcome {
    const name = nameOfShop(shop);
    return this.#told('sold', dealings.deal(this.hunter, 'sell', item as Item, name), ` to ${name}`);
  }

  price(item: Item, shop: Shop | string): number | undefined {
    return dealings.quote(this.hunter, item, nameOfShop(shop));
  }

  gather(name?: string): ItemOutcome {
    return this.#told('gathered', dealings.gather(this.hunter, name));
  }

  craft(kind: string, name?: string): ItemOutcome {
    return this.#told('crafted', dealings.craft(this.hunter, String(kind), name));
  }

  pickUp(item: Item | undefined): ItemOutcome {
    return this.#told('picked up', dealings.pickUp(this.hunter, item as Item));
  }

  drop(item: Item | undefined): Outcome {
    const outcome = dealings.drop(this.hunter, item as Item);
    if (outcome.ok) this.#narrator?.note('dropped', { ok: true, item: item as Item });
    return outcome;
  }

  execute(command: string, ...args: (string | number)[]): CommandOutcome {
    const [name = '', ...words] = String(command).trim().split(/\s+/);
    return dealings.execute(this.hunter, name, [...words, ...args.map(String)]);
  }

  say(...lines: string[]): void {
    this.#checkMoving();
    const { terminal } = this.#around;
    if (this.#chests.isOpen && !terminal.isHeld) this.#chests.sayLater(lines);
    else terminal.say(lines);
  }

  withTerminal<Result>(use: (terminal: Terminal) => Result): Result {
    if (this.#chests.isOpen) throw chestMisuse('withTerminal() was called inside withChest(): take the terminal first');
    this.#checkMoving();
    return this.#around.terminal.hold(use);
  }

  quit(): void {
    this.#status = Status.quit;
  }

  /** Makes this move the player's last, as winning an adventure does. */
  finish(): void {
    this.#status = Status.finished;
  }

  #checkMoving(): void {
    if (!this.#isMoving) throw moveEnded(this);
  }

  #told<Result extends ItemOutcome>(verb: string, outcome: Result, party?: string): Result {
    this.#narrator?.note(verb, outcome, party);
    return outcome;
  }
}
