import { MessageChannel } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { ChestlockError, type ErrorData, fromErrorData, toErrorData } from '../errors.js';
import { Status } from '../players/board.js';
import { NOBODY } from '../players/seat-record.js';
import { ADVENTURER, type Host, type SeatedPlayer, type SeatResult, type SeatTask } from '../players/seat-task.js';
import { settleTurn } from '../players/turn-order.js';
import type { TerminalServer } from '../terminal/terminal-server.js';
import { clock } from '../threads/clock.js';
import type { Lane, Task, TaskEnd } from '../threads/lane.js';
import { invalidModule } from '../threads/load-module.js';
import type { Stage } from './stage.js';
import { awaitsChoice } from './user-schedule.js';
import { Watchdog } from './watchdog.js';

/** How long a stopped game's threads have to end their moves before they are terminated. */
const GRACE_MS = 500;

/** A reason to abort with. Without one, Node makes an exception and its stack: a fifteenth of a short game's time. */
export const OVER = 'the game is over';

type Death = Extract<TaskEnd<unknown>, { died: true }>;

/** A seat's present thread. */
interface Occupant {
  readonly task: Task<SeatResult>;
  /** Withdraws the question that it is asking. */
  readonly asking: AbortController;
  /** The player for whose overrun it is being terminated. */
  overran?: number;
}

/** The main thread's part in a game: it gives each seat a thread, serves them, and deals with their deaths. */
export class Supervisor {
  /** Why each failed player failed. */
  readonly errors = new Map<number, ErrorData>();
  readonly #stage: Stage;
  readonly #terminal: TerminalServer;
  readonly #moveTimeoutMs: number;
  readonly #watchdog: Watchdog;
  readonly #occupants = new Map<number, Occupant>();
  readonly #deadThreads: number[] = [];
  /** The seats that have lost a thread. */
  readonly #reseated = new Set<number>();
  #grace: NodeJS.Timeout | undefined;
  #isOver = false;
  #fault: { readonly error: unknown } | undefined;

  constructor(stage: Stage, terminal: TerminalServer, moveTimeoutMs: number) {
    this.#stage = stage;
    this.#terminal = terminal;
    this.#moveTimeoutMs = moveTimeoutMs;
    this.#watchdog = new Watchdog(stage.board, moveTimeoutMs, {
      overran: (seat, player) => this.#endOverrun(seat, player),
      // Our own locks always recover. A user's may lose a wake-up, or be left taken by a dead thread.
      stalled: stage.handle.locks.mode === 'module' ? (forMs) => this.#endStall(forMs) : undefined,
      isChoosing: () => stage.handle.settings.order === 'main' && awaitsChoice(stage.board, stage.board.turn),
    });
  }

  /** Plays the game, a lane for each seat. When this settles no task is running, and the world is at rest. */
  async run(lanes: readonly Lane[]): Promise<void> {
    await Promise.all(lanes.map((lane, seat) => this.#keepSeated(seat, lane).catch((error) => this.abort(error))));
    this.#isOver = true;
    this.#watchdog.stop();
    clearTimeout(this.#grace);
    // A player that had begun to undo a dead thread's command may have died itself.
    for (const thread of this.#deadThreads) this.#stage.engine.store.reclaim(thread);
    if (this.#fault !== undefined) throw this.#fault.error;
  }

  /** Ends the game early. Players stop after their current move, or else are terminated. */
  stop(): void {
    if (this.#grace !== undefined || this.#isOver) return;
    this.#stage.board.stop();
    this.#stage.baton?.stop();
    for (const { asking } of this.#occupants.values()) asking.abort();
    this.#grace = setTimeout(() => {
      for (const { task } of this.#occupants.values()) task.kill();
    }, GRACE_MS);
  }

  /** Stops the game, and makes `run` throw. */
  abort(error: unknown): void {
    this.#fault ??= { error };
    this.stop();
  }

  #stillPlaying(seat: number): SeatedPlayer[] {
    const { seats, board } = this.#stage;
    return seats[seat]?.filter(({ index }) => board.statusOf(index) === Status.playing) ?? [];
  }

  /** Gives a seat one thread after another until its players are done. Each death retires at least one of them. */
  async #keepSeated(seat: number, lane: Lane): Promise<void> {
    const { board, baton } = this.#stage;
    for (
      let players = this.#stillPlaying(seat);
      players.length > 0 && !board.isStopped;
      players = this.#stillPlaying(seat)
    ) {
      const [end, occupant] = await this.#occupy(seat, lane, players);
      if (end.died) this.#afterDeath(seat, end, occupant, players);
      else if (end.value !== undefined) this.#afterFault(seat, end.value);
      else return;
      if (players[0]?.strategy === ADVENTURER) this.stop();
      this.#reseated.add(seat);
      baton?.remove(seat);
      board.seat(seat).vacate();
      if (this.#stage.handle.settings.order === 'turns') settleTurn(board);
      board.wakeAll();
    }
    board.seat(seat).endMs = clock();
    board.arrive(seat);
  }

  async #occupy(seat: number, lane: Lane, players: SeatedPlayer[]): Promise<[TaskEnd<SeatResult>, Occupant]> {
    const { port1, port2 } = new MessageChannel();
    const asking = new AbortController();
    const host: Host = {
      ask: (question, completions) =>
        this.#watchdog.excuse(seat, this.#terminal.ask(question, { completions, signal: asking.signal })),
      reportFailure: async (player, error) => void this.errors.set(player, error),
    };
    expose(host, port1 as unknown as Endpoint);
    const baton = this.#reseated.has(seat) ? undefined : this.#stage.baton?.handle;
    const input: SeatTask = { game: this.#stage.handle, seat, players, baton, port: port2 };
    const occupant = { task: lane.run<SeatResult>('player', input, [port2]), asking };
    this.#occupants.set(seat, occupant);
    this.#watchdog.watch(seat);
    const end = await occupant.task.ended;
    this.#watchdog.unwatch(seat);
    this.#occupants.delete(seat);
    asking.abort(OVER);
    port1.close();
    return [end, occupant];
  }

  #afterDeath(seat: number, death: Death, { overran }: Occupant, players: SeatedPlayer[]): void {
    const { board, engine } = this.#stage;
    this.#deadThreads.push(death.thread);
    engine.store.reclaim(death.thread);
    this.#terminal.flush();
    if (board.isStopped) return;

    const record = board.seat(seat);
    const last = overran ?? record.player;
    const culprit = (last === NOBODY ? players[0] : players.find(({ index }) => index === last)) as SeatedPlayer;
    const overrun = `it ran past the time limit of ${this.#moveTimeoutMs} ms for a move`;
    const error = overran === undefined ? death.error : new ChestlockError('ERR_MOVE_TIMEOUT', overrun);
    if (record.isLoading && board.startMs === 0) {
      this.abort(invalidModule('strategy', culprit.strategy, `while it was loading, ${error.message}`));
    } else {
      this.#fail(culprit.index, error);
    }
  }

  /** A seat couldn't load what it needs. Before the start that is bad input; after it, the others play on. */
  #afterFault(seat: number, fault: ErrorData): void {
    if (this.#stage.board.startMs === 0) this.abort(fromErrorData(fault));
    else for (const { index } of this.#stillPlaying(seat)) this.#fail(index, fault);
  }

  #fail(player: number, error: unknown): void {
    if (this.#stage.board.statusOf(player) !== Status.playing) return;
    // The stack would be the supervisor's own, which says nothing about the player.
    const { stack: _, ...data } = toErrorData(error);
    if (!this.errors.has(player)) this.errors.set(player, data);
    this.#stage.board.setStatus(player, Status.failed);
  }

  #endOverrun(seat: number, player: number): void {
    const occupant = this.#occupants.get(seat) as Occupant;
    this.#watchdog.unwatch(seat);
    occupant.overran = player;
    occupant.task.kill();
  }

  #endStall(forMs: number): void {
    const error = new ChestlockError('ERR_GAME_STALLED', `every player waited for ${forMs} ms: the lock let nobody in`);
    for (const seat of this.#occupants.keys())
      for (const { index } of this.#stillPlaying(seat)) this.#fail(index, error);
    this.stop();
  }
}
