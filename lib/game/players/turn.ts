import { ChestlockError, invalidOption } from '../../errors.js';
import type { Random } from '../../random.js';
import type { CommandOutcome } from '../world/commands.js';
import type { Shop } from '../world/dealings.js';
import * as dealings from '../world/dealings.js';
import type { DealOutcome, ItemOutcome } from '../world/hunt-rules.js';
import type { Hunter } from '../world/hunter.js';
import { NONE } from '../world/memory/layout.js';
import { type Outcome, refuse } from '../world/memory/refusal.js';
import { chestMisuse } from '../world/open-chest.js';
import type { Exit, Item, Place } from '../world/views.js';
import { type Board, type MoveRun, Status } from './board.js';
import { type ChestAccess, ChestOpener } from './chest.js';
import type { GroupContext } from './group-context.js';
import type { AssignedPlayer } from './group-task.js';
import { Narrator } from './narrator.js';
import type { Chest, Terminal, Turn } from './strategy.js';
import { TellingOpener } from './telling-opener.js';

function moveEnded({ name }: Turn): ChestlockError {
  return new ChestlockError('ERR_MOVE_ENDED', `${name}'s turn was used after the move had ended`);
}

function refusePromise(promise: Promise<unknown>): never {
  // It will go on to find the chest closed. That rejection must not kill the thread that others share.
  promise.catch(() => {});
  throw new ChestlockError('ERR_ASYNC_CALLBACK', "withChest() holds a lock, so its callback can't be async");
}

function nameOfShop(shop: Shop | string): string {
  return String(typeof shop === 'string' ? shop : shop?.name);
}

/** The `Turn` that a strategy is given. The members that `Turn` lacks are for the group and the built-in humans. */
export class LiveTurn implements Turn {
  readonly name: string;
  readonly data: unknown;
  readonly random: Random;
  readonly #hunter: Hunter;
  readonly #index: number;
  readonly #context: GroupContext;
  readonly #chests: ChestAccess;
  readonly #opener: ChestOpener | undefined;
  readonly #narrator: Narrator | undefined;
  readonly #run: MoveRun;
  #isMoving = false;
  #status = Status.playing;
  /** What was said while the chest was open. It waits, since the terminal's lock comes before a place's. */
  #unsaid: readonly unknown[] | undefined;

  constructor(player: AssignedPlayer, hunter: Hunter, random: Random, context: GroupContext, run: MoveRun) {
    this.#run = run;
    this.name = player.name;
    this.data = player.data;
    this.random = random;
    this.#hunter = hunter;
    this.#index = player.index;
    this.#context = context;
    this.#narrator = context.settings.narrate && !player.isHuman ? new Narrator(player.name) : undefined;
    const { openings, settings } = context;
    if (openings !== undefined)
      this.#opener = new TellingOpener(player.index, hunter, this.#narrator, context, openings);
    else if (settings.holdMs > 0 || this.#narrator !== undefined)
      this.#opener = new ChestOpener(hunter, this.#narrator, context, player.index);
    this.#chests = this.#opener ?? hunter;
  }

  beginMove(): void {
    this.#isMoving = true;
    // A callback may have called `quit` since the last move.
    if (this.#status !== Status.playing) this.#run.until = 0;
    this.#opener?.beginMove();
    this.#hunter.beginMove();
  }

  /** Ends a move whose strategy has returned. It gives the status that the player has asked for. */
  endMove(): Status {
    if (this.#context.terminal.isHeld) {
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
    this.#context.terminal.release();
  }

  /** The player in the world, for as long as the move lasts. */
  get hunter(): Hunter {
    if (!this.#isMoving) throw moveEnded(this);
    return this.#hunter;
  }

  /** For the adventurer, who saves and restores every player's record. */
  get board(): Board {
    return this.#context.board;
  }

  get place(): Place {
    const { engine, place } = this.hunter;
    return engine.views.place(place);
  }

  get exits(): readonly Exit[] {
    if (!this.#isMoving) throw moveEnded(this);
    return this.#hunter.exits();
  }

  get backpack(): readonly Item[] {
    if (!this.#isMoving) throw moveEnded(this);
    return this.#hunter.backpack.items();
  }

  get slots(): number {
    return this.#hunter.slots;
  }

  get money(): number {
    return this.hunter.money;
  }

  get movesLeft(): number {
    return this.#context.settings.moves - this.#context.board.movesOf(this.#index);
  }

  get shops(): readonly Shop[] {
    return dealings.shopsNear(this.hunter, () => this.#checkMoving());
  }

  withChest<Result>(use: (chest: Chest) => Result): Result {
    if (!this.#isMoving) throw moveEnded(this);
    // It shares no helper with `tryWithChest`: on a robot's every move, each call saved is felt.
    const chests = this.#chests;
    const chest = chests.openChest();
    try {
      const result = use(chest);
      return result !== undefined && result instanceof Promise ? refusePromise(result) : result;
    } finally {
      chests.closeChest();
      if (this.#unsaid !== undefined) this.#sayUnsaid();
    }
  }

  tryWithChest<Result>(use: (chest: Chest) => Result, { timeoutMs = 0 } = {}): Outcome<{ readonly value: Result }> {
    if (typeof timeoutMs !== 'number' || !(timeoutMs >= 0)) throw invalidOption('timeoutMs', '0 or more', timeoutMs);
    const chest = this.tryOpenChest(timeoutMs);
    if (chest === undefined) return refuse('the chest is busy');
    try {
      const value = use(chest);
      return value instanceof Promise ? refusePromise(value) : { ok: true, value };
    } finally {
      this.closeChest();
    }
  }

  /** Opens the chest until `closeChest`, so that a human can hold it while thinking. */
  openChest(): Chest {
    this.#checkMoving();
    return this.#chests.openChest();
  }

  tryOpenChest(timeoutMs: number): Chest | undefined {
    this.#checkMoving();
    return this.#chests.tryOpenChest(timeoutMs);
  }

  /** Who has the chest open, if the game keeps track. */
  get chestHolder(): string | undefined {
    return this.#opener instanceof TellingOpener ? this.#opener.holderName : undefined;
  }

  /** The wait for the chest's last opening, in words, if there was one and the game keeps track. */
  get chestWait(): string | undefined {
    return this.#opener instanceof TellingOpener ? this.#opener.lastWait : undefined;
  }

  closeChest(): void {
    this.#chests.closeChest();
    this.#sayUnsaid();
  }

  go(exit: Exit | string | undefined): Outcome {
    if (!this.#isMoving) throw moveEnded(this);
    const outcome = this.#hunter.go(exit);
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
    const { terminal } = this.#context;
    if (this.#hunter.chest !== NONE && !terminal.isHeld) this.#unsaid = (this.#unsaid ?? []).concat(lines);
    else terminal.say(lines);
  }

  withTerminal<Result>(use: (terminal: Terminal) => Result): Result {
    if (this.#hunter.chest !== NONE)
      throw chestMisuse('withTerminal() was called inside withChest(): take the terminal first');
    this.#checkMoving();
    this.#run.until = 0;
    return this.#context.terminal.hold(use);
  }

  quit(): void {
    this.#status = Status.quit;
    this.#run.until = 0;
  }

  /** Makes this move the player's last, as winning an adventure does. */
  finish(): void {
    this.#status = Status.finished;
    this.#run.until = 0;
  }

  #checkMoving(): void {
    if (!this.#isMoving) throw moveEnded(this);
  }

  #sayUnsaid(): void {
    const lines = this.#unsaid ?? [];
    this.#unsaid = undefined;
    this.#context.terminal.say(lines);
  }

  #told<Result extends ItemOutcome>(verb: string, outcome: Result, party?: string): Result {
    this.#narrator?.note(verb, outcome, party);
    return outcome;
  }
}
