import { MessageChannel } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { ChestlockError, type ErrorData, fromErrorData, toErrorData } from '../../errors.js';
import { clock, invalidModule } from '../../threads/index.js';
import { Status } from '../players/board.js';
import { NOBODY } from '../players/group-record.js';
import type { AssignedPlayer, GroupResult, GroupTask, MainThread } from '../players/group-task.js';
import { settleTurn } from '../players/turn-order.js';
import type { TerminalServer } from '../terminal/terminal-server.js';
import { MoveMonitor } from './move-monitor.js';
import type { PooledThread, Task, TaskEnd } from './pool/pooled-thread.js';
import type { RunningGame } from './running-game.js';
import { describeStall } from './stall.js';
import { awaitsChoice } from './user-schedule.js';

/** How long a stopped game's threads have to end their moves before they are terminated. */
const GRACE_MS = 500;

/** A reason to abort with. Without one, Node makes an exception and its stack: a fifteenth of a short game's time. */
export const OVER = 'the game is over';

type Death = Extract<TaskEnd<unknown>, { died: true }>;

/** The task in which a group is running now. */
interface ActiveTask {
  readonly task: Task<GroupResult>;
  /** Withdraws the question that it is asking. */
  readonly asking: AbortController;
  /** Set once it is being terminated: the player who ran past the time limit. */
  overran?: number;
}

/** Runs a game from the main thread: gives each group a thread, answers its calls, and replaces it if it dies. */
export class Supervisor {
  /** Why each failed player failed. */
  readonly errors = new Map<number, ErrorData>();
  readonly #game: RunningGame;
  readonly #terminal: TerminalServer;
  readonly #moveTimeoutMs: number;
  readonly #monitor: MoveMonitor;
  readonly #tasks = new Map<number, ActiveTask>();
  readonly #deadThreads: number[] = [];
  /** The groups that have lost a thread. */
  readonly #restarted = new Set<number>();
  #grace: NodeJS.Timeout | undefined;
  #isOver = false;
  #fault: { readonly error: unknown } | undefined;

  constructor(game: RunningGame, terminal: TerminalServer, moveTimeoutMs: number) {
    this.#game = game;
    this.#terminal = terminal;
    this.#moveTimeoutMs = moveTimeoutMs;
    this.#monitor = new MoveMonitor(game.board, moveTimeoutMs, {
      overran: (group, player) => this.#endOverrun(group, player),
      // Our own locks always recover. A user's may lose a wake-up, or be left taken by a dead thread.
      stalled:
        game.handle.locks.mode === 'module'
          ? (forMs) => this.#endStall(`every player waited for ${forMs} ms`)
          : undefined,
      isChoosing: () => game.handle.settings.order === 'main' && awaitsChoice(game.board, game.board.turn),
    });
  }

  /**
   * Plays the game, on one pooled thread for each group. When this settles no task is running, and no command is half
   * done.
   */
  async run(threads: readonly PooledThread[]): Promise<void> {
    await Promise.all(
      threads.map((thread, group) => this.#runGroup(group, thread).catch((error) => this.abort(error))),
    );
    this.#isOver = true;
    this.#monitor.stop();
    clearTimeout(this.#grace);
    // A player that had begun to undo a dead thread's command may have died itself.
    for (const thread of this.#deadThreads) this.#game.engine.store.reclaim(thread);
    if (this.#fault !== undefined) throw this.#fault.error;
  }

  /** Ends the game early. Players stop after their current move, or else are terminated. */
  stop(): void {
    if (this.#grace !== undefined || this.#isOver) return;
    this.#game.board.stop();
    this.#game.seededSchedule?.stop();
    this.#game.eventSchedule?.interrupt();
    for (const { asking } of this.#tasks.values()) asking.abort();
    this.#grace = setTimeout(() => {
      for (const { task } of this.#tasks.values()) task.kill();
    }, GRACE_MS);
  }

  /** Stops the game, and makes `run` throw. */
  abort(error: unknown): void {
    this.#fault ??= { error };
    this.stop();
  }

  #stillPlaying(group: number): AssignedPlayer[] {
    const { groups, board } = this.#game;
    return groups[group]?.filter(({ index }) => board.statusOf(index) === Status.playing) ?? [];
  }

  /** Gives a group one thread after another until its players are done. Each death retires at least one of them. */
  async #runGroup(group: number, thread: PooledThread): Promise<void> {
    const { board, seededSchedule, eventSchedule } = this.#game;
    for (
      let players = this.#stillPlaying(group);
      players.length > 0 && !board.isStopped;
      players = this.#stillPlaying(group)
    ) {
      const [end, active] = await this.#runOnThread(group, thread, players);
      if (end.died) this.#afterDeath(group, end, active, players);
      else if (end.value !== undefined) this.#afterFault(group, end.value);
      else return;
      this.#restarted.add(group);
      seededSchedule?.remove(group);
      board.group(group).reset();
      if (this.#game.handle.settings.order === 'turns') settleTurn(board);
      board.wakeAll();
      eventSchedule?.interrupt();
    }
    eventSchedule?.remove(group);
    board.group(group).endMs = clock();
    board.arrive(group);
  }

  async #runOnThread(
    group: number,
    thread: PooledThread,
    players: AssignedPlayer[],
  ): Promise<[TaskEnd<GroupResult>, ActiveTask]> {
    const { port1, port2 } = new MessageChannel();
    const asking = new AbortController();
    const mainThread: MainThread = {
      ask: (question, completions) =>
        this.#monitor.pauseUntil(group, this.#terminal.ask(question, { completions, signal: asking.signal })),
      reportFailure: async (player, error) => void this.errors.set(player, error),
      reportStall: async () => this.#endStall('nobody can go on'),
    };
    expose(mainThread, port1 as unknown as Endpoint);
    const seededSchedule = this.#restarted.has(group) ? undefined : this.#game.seededSchedule?.handle;
    const input: GroupTask = { game: this.#game.handle, group, players, seededSchedule, port: port2 };
    const active = { task: thread.run<GroupResult>('player', input, [port2]), asking };
    this.#tasks.set(group, active);
    this.#monitor.watch(group);
    const end = await active.task.ended;
    this.#monitor.unwatch(group);
    this.#tasks.delete(group);
    asking.abort(OVER);
    port1.close();
    return [end, active];
  }

  #afterDeath(group: number, death: Death, { overran }: ActiveTask, players: AssignedPlayer[]): void {
    const { board, engine } = this.#game;
    this.#deadThreads.push(death.thread);
    engine.store.reclaim(death.thread);
    this.#terminal.flush();
    if (board.isStopped) return;

    const record = board.group(group);
    const last = overran ?? record.player;
    const culprit = (last === NOBODY ? players[0] : players.find(({ index }) => index === last)) as AssignedPlayer;
    const overrun = `it ran past the time limit of ${this.#moveTimeoutMs} ms for a move`;
    const error = overran === undefined ? death.error : new ChestlockError('ERR_MOVE_TIMEOUT', overrun);
    if (record.isLoading && board.startMs === 0) {
      this.abort(invalidModule('strategy', culprit.strategy, `while it was loading, ${error.message}`));
    } else {
      this.#fail(culprit.index, error);
    }
  }

  /** A group couldn't load what it needs. Before the start that is bad input; after it, the others play on. */
  #afterFault(group: number, fault: ErrorData): void {
    if (this.#game.board.startMs === 0) this.abort(fromErrorData(fault));
    else for (const { index } of this.#stillPlaying(group)) this.#fail(index, fault);
  }

  #fail(player: number, error: unknown): void {
    if (this.#game.board.statusOf(player) !== Status.playing) return;
    // The stack would be the supervisor's own, which says nothing about the player.
    const { stack: _, ...data } = toErrorData(error);
    if (!this.errors.has(player)) this.errors.set(player, data);
    this.#game.board.retire(player, Status.failed);
  }

  #endOverrun(group: number, player: number): void {
    const active = this.#tasks.get(group) as ActiveTask;
    this.#monitor.unwatch(group);
    active.overran = player;
    active.task.kill();
  }

  #endStall(symptom: string): void {
    const { board, eventSchedule } = this.#game;
    eventSchedule?.freeze();
    const error = new ChestlockError('ERR_GAME_STALLED', `${symptom}: ${describeStall(this.#game)}`);
    const groups = board.isStopped ? [] : this.#tasks.keys();
    for (const group of groups) for (const { index } of this.#stillPlaying(group)) this.#fail(index, error);
    this.stop();
    if (eventSchedule) for (const { task } of this.#tasks.values()) task.kill();
  }
}
