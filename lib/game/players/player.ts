import { toErrorData } from '../../errors.js';
import type { SeededRandom } from '../../random.js';
import type { Engine } from '../world/engine.js';
import { Hunter } from '../world/hunter.js';
import { personAt } from '../world/memory/layout.js';
import { type MoveRun, Status } from './board.js';
import { durationsOf } from './game-time.js';
import type { GroupContext } from './group-context.js';
import { Activity } from './group-record.js';
import { ADVENTURER, type AssignedPlayer, type MainThread } from './group-task.js';
import { Edge, noteEdge, warmUpMoves } from './steady-state.js';
import type { Strategy } from './strategy.js';
import { LiveTurn } from './turn.js';

const NO_PAUSE = -1;

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** One player in its thread: it runs the strategy, counts the moves, and turns a throw into a failure. */
export class Player {
  readonly index: number;
  isPlaying = true;
  private readonly strategy: Strategy<unknown>;
  private readonly context: GroupContext;
  private readonly mainThread: MainThread;
  private readonly random: SeededRandom;
  private readonly turn: LiveTurn;
  private readonly hunter: Hunter;
  private readonly run: MoveRun;
  /** On the virtual clock it pauses even for no time, or it would make all its moves before anybody else made one. */
  private readonly pauses: boolean;
  private readonly nextThinkMs: () => number;
  private readonly warmUpMoves: number;
  private state: unknown;
  /** When its `thinkMs` pause ends. Kept for each player, so that the pauses of those who share a thread overlap. */
  private readyMs = NO_PAUSE;

  constructor(
    assigned: AssignedPlayer,
    strategy: Strategy<unknown>,
    engine: Engine,
    context: GroupContext,
    mainThread: MainThread,
  ) {
    this.index = assigned.index;
    this.strategy = strategy;
    this.context = context;
    this.mainThread = mainThread;
    this.random = context.board.randomOf(assigned.index);
    const hunter = new Hunter(
      engine,
      personAt(engine.store.layout, assigned.index),
      context.settings.slots,
      this.random,
    );
    if (assigned.strategy !== ADVENTURER) hunter.arrive();
    this.hunter = hunter;
    this.run = context.board.runOf(assigned.index);
    this.turn = new LiveTurn(assigned, hunter, this.random, context, this.run);
    this.pauses = !assigned.isHuman && (context.settings.thinkMs > 0 || context.settings.clock === 'virtual');
    this.warmUpMoves = warmUpMoves(context.board, context.settings.moves);
    this.nextThinkMs = durationsOf(context.settings, 'thinkMs', assigned.index);
  }

  async setUp(): Promise<void> {
    const { name, data, random } = this.turn;
    this.context.group.begin(this.index);
    try {
      this.state = await this.strategy.setup?.({ name, data, random });
    } catch (thrown) {
      await this.fail(thrown);
    }
  }

  /**
   * Makes one move, or a run of them if the player `isAlone` in its thread's order. It gives a promise only if there is
   * something to wait for, so that a robot's loop stays tight.
   */
  move(isAlone: boolean): Promise<void> | undefined {
    if (this.readyMs !== NO_PAUSE && !this.think()) return undefined;
    this.context.group.begin(this.index);
    try {
      const { turn, strategy, state, hunter, run } = this;
      run.until = isAlone ? this.endOfRun() : 0;
      turn.beginMove();
      let pending: unknown;
      for (;;) {
        pending = strategy.move(turn, state);
        if (pending !== undefined || !run.goesOn()) break;
        hunter.beginMove();
      }
      if (pending !== undefined && isThenable(pending)) return this.finishLater(pending);
      this.finishMove();
      return undefined;
    } catch (thrown) {
      return this.fail(thrown);
    }
  }

  /** Detaches its generator from the game's memory, which the next game will reuse. */
  leave(): void {
    this.random.detach();
  }

  /** For `MoveRun.until`. A run ends with the player's last move, or with the last of their warm-up. */
  private endOfRun(): number {
    const { board, settings } = this.context;
    if (this.pauses || settings.narrate || settings.holdMs > 0) return 0;
    const isWarmingUp = board.movesOf(this.index) < this.warmUpMoves;
    return Math.min(isWarmingUp ? this.warmUpMoves : settings.moves, settings.moves) - 1;
  }

  /** Sleeps out the `thinkMs` pause. Returns false if the game was stopped meanwhile. */
  private think(): boolean {
    const { group, board, time } = this.context;
    group.activity = Activity.untimed;
    time.sleepUntil(this.readyMs);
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
    const { board, settings } = this.context;
    const status = this.turn.endMove();
    const moves = status === Status.quit ? 0 : board.countMove(this.index);
    if (moves === this.warmUpMoves) noteEdge(board, Edge.start, this.context.time);
    if (status !== Status.playing) this.retire(status);
    else if (moves >= settings.moves) this.retire(Status.finished);
    else if (this.pauses) this.readyMs = this.context.time.now() + this.nextThinkMs();
  }

  private async fail(thrown: unknown): Promise<void> {
    this.turn.abandonMove();
    const error = toErrorData(thrown);
    this.context.group.activity = Activity.untimed;
    await this.mainThread.reportFailure(this.index, error);
    this.retire(Status.failed);
  }

  private retire(status: Status): void {
    this.isPlaying = false;
    noteEdge(this.context.board, Edge.end, this.context.time);
    this.context.board.retire(this.index, status);
  }
}
