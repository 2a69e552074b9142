import { ChestlockError, invalidOption } from '../errors.js';
import type { Random } from '../random.js';
import type { CommandOutcome } from '../world/commands.js';
import type { Shop } from '../world/dealings.js';
import * as dealings from '../world/dealings.js';
import type { DealOutcome, Hunter, ItemOutcome } from '../world/hunter.js';
import { HolderWord } from '../world/layout.js';
import { type Outcome, refuse } from '../world/refusal.js';
import type { Exit, Item, Place } from '../world/views.js';
import { Activity, type Board, clock, type SeatRecord, Status } from './board.js';
import { Narrator } from './narrator.js';
import type { PlaySettings, SeatedPlayer } from './seat-task.js';
import type { SharedTerminal } from './shared-terminal.js';
import type { Chest, Terminal, Turn } from './strategy.js';

/** What the players of one seat share. */
export interface Surroundings {
  readonly settings: PlaySettings;
  readonly board: Board;
  readonly seat: SeatRecord;
  readonly terminal: SharedTerminal;
}

function chestMisuse(message: string): ChestlockError {
  return new ChestlockError('ERR_CHEST_MISUSE', message);
}

function nameOfShop(shop: Shop | string): string {
  return String(typeof shop === 'string' ? shop : shop?.name);
}

/** One opening of a chest. */
class OpenChest implements Chest {
  #hunter: Hunter | undefined;
  readonly #place: number;
  readonly #narrator: Narrator | undefined;

  constructor(hunter: Hunter, place: number, narrator: Narrator | undefined) {
    this.#hunter = hunter;
    this.#place = place;
    this.#narrator = narrator;
  }

  static close(chest: OpenChest): void {
    chest.#hunter = undefined;
  }

  get items(): readonly Item[] {
    return this.#opener().engine.views.items(this.#place);
  }

  take(): ItemOutcome {
    const outcome = this.#opener().take(this.#place);
    this.#narrator?.note('took', outcome);
    return outcome;
  }

  sell(item: Item | undefined): DealOutcome {
    const outcome = this.#opener().sell(this.#place, item as Item);
    this.#narrator?.note('sold', outcome);
    return outcome;
  }

  #opener(): Hunter {
    if (this.#hunter === undefined) throw chestMisuse('a chest was used after withChest() had ended');
    return this.#hunter;
  }
}

/** The `Turn` that a strategy is given. The members that `Turn` lacks are for the seat and the built-in humans. */
export class LiveTurn implements Turn {
  readonly name: string;
  readonly data: unknown;
  readonly random: Random;
  readonly #hunter: Hunter;
  readonly #index: number;
  readonly #around: Surroundings;
  readonly #holdMs: number;
  readonly #narrator: Narrator | undefined;
  #isMoving = false;
  #status = Status.playing;
  #hasHeld = false;
  #openedMs = 0;
  #chest: OpenChest | undefined;
  /** What was said while the chest was open. */
  #unsaid: unknown[] | undefined;

  constructor(player: SeatedPlayer, hunter: Hunter, random: Random, around: Surroundings) {
    this.name = player.name;
    this.data = player.data;
    this.random = random;
    this.#hunter = hunter;
    this.#index = player.index;
    this.#around = around;
    this.#holdMs = around.settings.holdMs;
    this.#narrator = around.settings.narrate && !player.isHuman ? new Narrator(player.name) : undefined;
  }

  beginMove(): void {
    this.#isMoving = true;
    this.#hasHeld = false;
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
    this.#checkMoving();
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
    return this.hunter.backpack;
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
    return this.#useChest(this.openChest(), use);
  }

  tryWithChest<Result>(use: (chest: Chest) => Result, { timeoutMs = 0 } = {}): Outcome<{ readonly value: Result }> {
    if (typeof timeoutMs !== 'number' || !(timeoutMs >= 0)) throw invalidOption('timeoutMs', '0 or more', timeoutMs);
    const chest = this.tryOpenChest(timeoutMs);
    return chest === undefined ? refuse('the chest is busy') : { ok: true, value: this.#useChest(chest, use) };
  }

  /** Opens the chest until `closeChest`, so that a human can hold it while thinking. */
  openChest(): Chest {
    const place = this.#placeToOpen();
    this.#hunter.engine.store.lockHolder(place);
    return this.#opened(place);
  }

  tryOpenChest(timeoutMs: number): Chest | undefined {
    const place = this.#placeToOpen();
    const { store } = this.#hunter.engine;
    return store.lockFor(store.read(place + HolderWord.lock), timeoutMs) ? this.#opened(place) : undefined;
  }

  closeChest(): void {
    if (this.#holdMs > 0) this.#hold();
    OpenChest.close(this.#chest as OpenChest);
    this.#chest = undefined;
    this.#hunter.engine.store.unlockTo(0);
    if (this.#unsaid === undefined) return;
    const lines = this.#unsaid;
    this.#unsaid = undefined;
    this.#around.terminal.say(lines);
  }

  go(exit: Exit | string | undefined): Outcome {
    if (this.#chest !== undefined) throw chestMisuse('go() was called inside withChest()');
    const outcome = this.hunter.go(exit);
    if (outcome.ok) this.#narrator?.noteExit(exit as Exit | string);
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
    if (this.#chest === undefined || terminal.isHeld) terminal.say(lines);
    else this.#unsaid = (this.#unsaid ?? []).concat(lines);
  }

  withTerminal<Result>(use: (terminal: Terminal) => Result): Result {
    if (this.#chest !== undefined)
      throw chestMisuse('withTerminal() was called inside withChest(): take the terminal first');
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
    if (this.#isMoving) return;
    throw new ChestlockError('ERR_MOVE_ENDED', `${this.name}'s turn was used after the move had ended`);
  }

  #told<Result extends ItemOutcome>(verb: string, outcome: Result, party?: string): Result {
    this.#narrator?.note(verb, outcome, party);
    return outcome;
  }

  #placeToOpen(): number {
    if (this.#chest !== undefined) throw chestMisuse('withChest() was called inside withChest()');
    return this.hunter.place;
  }

  #opened(place: number): Chest {
    if (this.#holdMs > 0) this.#openedMs = clock();
    this.#chest = new OpenChest(this.#hunter, place, this.#narrator);
    return this.#chest;
  }

  #useChest<Result>(chest: Chest, use: (chest: Chest) => Result): Result {
    try {
      const result = use(chest);
      if (!(result instanceof Promise)) return result;
      // It will go on to find the chest closed. That rejection must not kill the thread that others share.
      result.catch(() => {});
      throw new ChestlockError('ERR_ASYNC_CALLBACK', "withChest() holds a lock, so its callback can't be async");
    } finally {
      this.closeChest();
    }
  }

  /** The `holdMs` dial. Only a move's first opening is excused from the time limit, or a loop of them would be too. */
  #hold(): void {
    const { seat, board } = this.#around;
    if (!this.#hasHeld) seat.activity = Activity.excused;
    this.#hasHeld = true;
    board.sleepUntil(this.#openedMs + this.#holdMs);
    seat.activity = Activity.running;
  }
}
