import { toErrorData } from '../errors.js';
import type { SeededRandom } from '../random.js';
import { clock } from '../threads/clock.js';
import type { Engine } from '../world/engine.js';
import { Hunter } from '../world/hunter.js';
import { personAt } from '../world/layout.js';
import { Status } from './board.js';
import { Activity } from './seat-record.js';
import { ADVENTURER, type Host, type SeatedPlayer } from './seat-task.js';
import type { Strategy } from './strategy.js';
import type { Surroundings } from './surroundings.js';
import { LiveTurn } from './turn.js';

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** One player in its thread: it runs the strategy, counts the moves, and turns a throw into a failure. */
export class Player {
  readonly index: number;
  isPlaying = true;
  private readonly strategy: Strategy<unknown>;
  private readonly around: Surroundings;
  private readonly host: Host;
  private readonly random: SeededRandom;
  private readonly turn: LiveTurn;
  private readonly thinkMs: number;
  private readonly isAdventurer: boolean;
  private state: unknown;
  /** When it has thought for long enough. Kept for each player, so that those who share a thread think side by side. */
  private readyMs = 0;

  constructor(seated: SeatedPlayer, strategy: Strategy<unknown>, engine: Engine, around: Surroundings, host: Host) {
    this.index = seated.index;
    this.strategy = strategy;
    this.around = around;
    this.host = host;
    this.random = around.board.randomOf(seated.index);
    const hunter = new Hunter(engine, personAt(engine.store.layout, seated.index), around.settings.slots, this.random);
    this.isAdventurer = seated.strategy === ADVENTURER;
    if (!this.isAdventurer) hunter.arrive();
    this.turn = new LiveTurn(seated, hunter, this.random, around);
    this.thinkMs = seated.isHuman ? 0 : around.settings.thinkMs;
  }

  async setUp(): Promise<void> {
    const { name, data, random } = this.turn;
    this.around.seat.begin(this.index);
    try {
      this.state = await this.strategy.setup?.({ name, data, random });
    } catch (thrown) {
      await this.fail(thrown);
    }
  }

  /** Makes one move. It gives a promise only if there is something to wait for, so that a robot's loop stays tight. */
  move(): Promise<void> | undefined {
    if (this.readyMs > 0 && !this.think()) return undefined;
    this.around.seat.begin(this.index);
    try {
      this.turn.beginMove();
      const pending = this.strategy.move(this.turn, this.state);
      if (pending !== undefined && isThenable(pending)) return this.finishLater(pending);
      this.finishMove();
      return undefined;
    } catch (thrown) {
      return this.fail(thrown);
    }
  }

  /** Cuts its ties to the game's memory, which the next game will use. */
  leave(): void {
    this.random.detach();
  }

  /** The `thinkMs` dial. It gives false if the game was stopped meanwhile. */
  private think(): boolean {
    const { seat, board } = this.around;
    seat.activity = Activity.excused;
    board.sleepUntil(this.readyMs);
    return !board.isStopped;
  }

  private async finishLater(pending: PromiseLike<unknown>): Promise<void> {
    try {
      await pending;
      this.finishMove();
    } catch (thrown) {
      await this.fail(thrown);
    }
  }

  private finishMove(): void {
    const { board, settings } = this.around;
    const status = this.turn.endMove();
    const moves = board.movesOf(this.index) + (status === Status.quit ? 0 : 1);
    board.setMoves(this.index, moves);
    if (status !== Status.playing) this.retire(status);
    else if (moves >= settings.moves) this.retire(Status.finished);
    else if (this.thinkMs > 0) this.readyMs = clock() + this.thinkMs;
  }

  private async fail(thrown: unknown): Promise<void> {
    this.turn.abandonMove();
    const error = toErrorData(thrown);
    this.around.seat.activity = Activity.excused;
    await this.host.reportFailure(this.index, error);
    this.retire(Status.failed);
  }

  private retire(status: Status): void {
    this.isPlaying = false;
    if (this.isAdventurer) this.around.board.stop();
    this.around.board.setStatus(this.index, status);
  }
}
