// Opening chests in a game that tells of waits. It is a class of its own so that other games pay nothing for it.
import { threadOf } from '../../sync/internal.js';
import { figure } from '../../text/index.js';
import type { Hunter } from '../world/hunter.js';
import { HolderWord, personAt } from '../world/memory/layout.js';
import type { Board } from './board.js';
import { ChestOpener } from './chest.js';
import type { GameTime } from './game-time.js';
import type { GroupContext } from './group-context.js';
import { NOBODY } from './group-record.js';
import type { Narrator } from './narrator.js';
import type { OpeningLog } from './opening-log.js';
import type { Chest } from './strategy.js';

/** A shorter wait is not worth a word. */
const SHORTEST_TOLD_MS = 1;
const MOST_NAMED = 3;

/** The player who is moving on a thread, or `NOBODY`. */
function playerOnThread(board: Board, thread: number): number {
  for (let group = 0; thread !== 0 && group < board.handle.groups; group++) {
    const { player } = board.group(group);
    if (player !== NOBODY && threadOf(board.threadOf(player)) === thread) return player;
  }
  return NOBODY;
}

/** "waited 600 ms for Robot1 and Robot3". */
function describeWait(waitMs: number, names: readonly string[], isComplete: boolean): string {
  const time = waitMs < 9999.5 ? `${figure(waitMs)} ms` : `${figure(waitMs / 1000)} s`;
  const listed = names.length > MOST_NAMED || !isComplete ? [...names.slice(0, MOST_NAMED), 'others'] : [...names];
  const last = listed.pop();
  return `waited ${time} for ${listed.length > 0 ? `${listed.join(', ')} and ` : ''}${last}`;
}

/** Logs each opening, and times the wait for it. */
export class TellingOpener extends ChestOpener {
  /** The wait for the last opening, in words, if there was one. */
  lastWait: string | undefined;
  readonly #player: number;
  readonly #board: Board;
  readonly #time: GameTime;
  readonly #log: OpeningLog;

  constructor(player: number, hunter: Hunter, narrator: Narrator | undefined, context: GroupContext, log: OpeningLog) {
    super(hunter, narrator, context, player);
    this.#player = player;
    this.#board = context.board;
    this.#time = context.time;
    this.#log = log;
  }

  /** Who has the chest of this player's place open. */
  get holderName(): string | undefined {
    const holder = this.#holder();
    return holder === NOBODY ? undefined : this.#nameOf(holder);
  }

  override openChest(): Chest {
    return this.#timed(() => super.openChest());
  }

  override tryOpenChest(timeoutMs: number): Chest | undefined {
    return this.#timed(() => super.tryOpenChest(timeoutMs), timeoutMs > 0);
  }

  get #lock(): number {
    return this.hunter.engine.store.read(this.hunter.place + HolderWord.lock);
  }

  #holder(): number {
    return playerOnThread(this.#board, this.hunter.engine.store.locks.holderOf(this.#lock));
  }

  #nameOf(player: number): string {
    const { directory, store } = this.hunter.engine;
    return directory.nameOf(personAt(store.layout, player));
  }

  #timed<Opened extends Chest | undefined>(open: () => Opened, mayWait = true): Opened {
    // Read the count before the holder, so that whoever opens the chest in between is in the log.
    const { count } = this.#log;
    const holder = this.#holder();
    const startMs = this.#time.now();
    const chest = open();
    const waitMs = this.#time.now() - startMs;
    this.lastWait = mayWait && waitMs >= SHORTEST_TOLD_MS ? this.#describe(waitMs, holder, count) : undefined;
    if (this.lastWait !== undefined) this.narrator?.noteWait(this.lastWait);
    if (chest !== undefined) this.#log.add(this.#lock, this.#player);
    return chest;
  }

  /** Nothing if nobody else had the chest: then the time went on something else, such as waiting for a core. */
  #describe(waitMs: number, firstHolder: number, countBefore: number): string | undefined {
    const { players, isComplete } = this.#log.openersSince(countBefore, this.#lock);
    const holders = [...new Set([firstHolder, ...players])].filter((player) => player !== NOBODY);
    const names = holders.map((player) => this.#nameOf(player));
    return names.length === 0 ? undefined : describeWait(waitMs, names, isComplete);
  }
}
