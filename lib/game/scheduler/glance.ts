// A running game at a glance, for the main thread. It only reads, and takes no lock, so players do nothing for it.
// The words are read one after another while threads run on: a glance is a sample, and no consistent state.
import { threadOf } from '../../sync/internal.js';
import { Status } from '../players/board.js';
import { type GroupRecord, NO_LOCK, NOBODY, TerminalUse } from '../players/group-record.js';
import { HolderWord, PersonWord, personAt, placeAt } from '../world/memory/layout.js';
import { moneyOf } from '../world/memory/money.js';
import type { RunningGame } from './running-game.js';

/** A lock that was held or waited for. Players are given by their indexes. */
export interface LockGlance {
  /** The same for this lock in every glance. */
  readonly key: number;
  /** The index of the place whose chest it guards, if it is a chest's. */
  readonly place: number | undefined;
  readonly holder: number | undefined;
  readonly waiters: readonly number[];
}

export interface Glance {
  readonly locks: readonly LockGlance[];
  /** For each player who is in a move, a number that changes with the next move of their thread. */
  readonly moving: ReadonlyMap<number, number>;
}

export interface PlayerGlance {
  /** The index of their place. */
  readonly place: number;
  readonly moves: number;
  readonly money: number;
  readonly status: 'playing' | 'finished' | 'quit' | 'failed';
}

const TERMINAL = -2;
/** The one lock of a game under `global`. */
const WORLD = -3;
const STATUSES = {
  [Status.playing]: 'playing',
  [Status.finished]: 'finished',
  [Status.quit]: 'quit',
  [Status.failed]: 'failed',
} as const;

export class GameGlancer {
  readonly terminalKey = TERMINAL;
  readonly #game: RunningGame;
  readonly #records: readonly GroupRecord[];

  constructor(game: RunningGame) {
    this.#game = game;
    this.#records = game.groups.map((_, group) => game.board.group(group));
  }

  /** Its cost grows with the threads, and not with the world: a chest's holder stands at its place. */
  glance(): Glance {
    const { board, locks } = this.#game;
    const busy = new Map<number, LockGlance & { holder: number | undefined; waiters: number[] }>();
    const entryOf = (key: number): { holder: number | undefined; waiters: number[] } => {
      const entry = busy.get(key) ?? { key, place: this.#placeOfLock(key), holder: undefined, waiters: [] };
      busy.set(key, entry);
      return entry;
    };
    const moving = new Map<number, number>();
    const onThread = new Map<number, number>();
    for (const { player, heartbeat, awaitedLock, terminalUse } of this.#records) {
      if (player === NOBODY || board.statusOf(player) !== Status.playing) continue;
      const thread = threadOf(board.threadOf(player));
      const chest = this.#placeOf(player);
      moving.set(player, heartbeat);
      onThread.set(thread, player);
      if (terminalUse === TerminalUse.holds) entryOf(TERMINAL).holder = player;
      if (terminalUse === TerminalUse.waits) entryOf(TERMINAL).waiters.push(player);
      if (locks.holderOf(chest) === thread) entryOf(this.#keyOf(chest)).holder = player;
      if (awaitedLock !== NO_LOCK && locks.holderOf(awaitedLock) !== thread) {
        entryOf(this.#keyOf(awaitedLock)).waiters.push(player);
      }
    }
    for (const entry of busy.values()) {
      const holder = entry.key < 0 ? undefined : onThread.get(locks.holderOf(entry.key));
      if (holder !== undefined && !entry.waiters.includes(holder)) entry.holder ??= holder;
    }
    return { locks: [...busy.values()], moving };
  }

  player(index: number): PlayerGlance {
    const { board, engine } = this.#game;
    return {
      place: this.#placeOf(index),
      moves: board.movesOf(index),
      money: moneyOf(engine.store, personAt(engine.store.layout, index)),
      status: STATUSES[board.statusOf(index)],
    };
  }

  nameOfPlace(index: number): string {
    const { directory, store } = this.#game.engine;
    return directory.nameOf(placeAt(store.layout, index));
  }

  nameOfLock(key: number): string {
    if (key < 0) return key === TERMINAL ? 'the terminal' : 'the world';
    return this.#placeOfLock(key) === undefined ? this.#game.locks.nameOf(key) : this.nameOfPlace(key);
  }

  /** A place's index is also that of its lock. */
  #placeOf(player: number): number {
    const { store } = this.#game.engine;
    return store.read(store.read(personAt(store.layout, player) + PersonWord.place) + HolderWord.lock);
  }

  #keyOf(lock: number): number {
    return this.#game.handle.locks.mode === 'global' ? WORLD : lock;
  }

  #placeOfLock(key: number): number | undefined {
    return key >= 0 && key < this.#game.engine.store.layout.capacity.places ? key : undefined;
  }
}
