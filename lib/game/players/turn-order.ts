// Who moves next. Under `turns`, threads hand the turn straight to one another through the board.
import { type Board, Status } from './board.js';
import { Activity, type GroupRecord, NOBODY } from './group-record.js';
import type { Player } from './player.js';

/** A group's view of the schedule. */
export interface TurnOrder {
  /** Whether the group has one player, who needn't wait for a turn. */
  readonly isAlone: boolean;
  /** Waits until one of the group's players may move. Undefined means that none ever will. */
  next(): Player | undefined;
  /** Called when that player's move has ended. */
  done(player: Player): void;
}

/** `free`: the group's players take their moves one after another, whatever other groups do. */
export class FreeOrder implements TurnOrder {
  readonly isAlone: boolean;
  private readonly board: Board;
  private players: readonly Player[];
  private position = 0;
  private hasRetired = false;

  constructor(board: Board, players: readonly Player[]) {
    this.isAlone = players.length === 1;
    this.board = board;
    this.players = players;
  }

  next(): Player | undefined {
    if (this.position === this.players.length) {
      if (this.hasRetired) this.players = this.players.filter((player) => player.isPlaying);
      this.hasRetired = false;
      this.position = 0;
    }
    return this.board.isStopped ? undefined : this.players[this.position++];
  }

  done(player: Player): void {
    if (!player.isPlaying) this.hasRetired = true;
  }
}

function nextPlaying(board: Board, after: number): number {
  const { players } = board.handle;
  for (let step = 1; step <= players; step++) {
    const player = (after + step) % players;
    if (board.statusOf(player) === Status.playing) return player;
  }
  return NOBODY;
}

/**
 * Moves the round robin's turn past any players who are out, and gives its holder. Whoever passes the turn calls this
 * afterwards, and so does main after it marks a dead player: one of the two must see the other's write.
 */
export function settleTurn(board: Board): number {
  for (;;) {
    const { turn } = board;
    if (turn === NOBODY || board.statusOf(turn) === Status.playing) return turn;
    board.passTurn(turn, nextPlaying(board, turn));
  }
}

/** How often a thread polls the turn before it sleeps. That takes a few microseconds, less than being woken does. */
const POLLS_BEFORE_SLEEP = 100;

/** `turns`, and a user's schedule: one player moves at a time, in the whole game. */
export class OneAtATime implements TurnOrder {
  readonly isAlone = false;
  readonly #board: Board;
  readonly #group: number;
  readonly #record: GroupRecord;
  readonly #players: Map<number, Player>;
  readonly #isRoundRobin: boolean;

  constructor(board: Board, group: number, players: readonly Player[], isRoundRobin: boolean) {
    this.#board = board;
    this.#group = group;
    this.#record = board.group(group);
    this.#players = new Map(players.map((player) => [player.index, player]));
    this.#isRoundRobin = isRoundRobin;
    // A player whose setup failed may hold the first turn.
    this.#wakeNext();
  }

  next(): Player | undefined {
    const board = this.#board;
    this.#record.activity = Activity.blocked;
    for (let polls = 0; this.#players.size > 0; polls++) {
      const wakeCount = board.wakeCount(this.#group);
      if (board.isStopped) break;
      const player = this.#players.get(board.turn);
      if (player !== undefined) return player;
      if (polls >= POLLS_BEFORE_SLEEP) board.waitForWakeUp(this.#group, wakeCount);
    }
    return undefined;
  }

  done({ index, isPlaying }: Player): void {
    if (!isPlaying) this.#players.delete(index);
    this.#board.passTurn(index, this.#isRoundRobin ? nextPlaying(this.#board, index) : NOBODY);
    this.#wakeNext();
  }

  #wakeNext(): void {
    const board = this.#board;
    const turn = this.#isRoundRobin ? settleTurn(board) : NOBODY;
    const group = turn === NOBODY ? NOBODY : board.groupOf(turn);
    if (group !== this.#group) board.wake(group);
  }
}
