// What a worker thread does in a game: it loads its group of players, sets them up, waits for the start, and plays.
import { threadId } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { toErrorData } from '../../errors.js';
import { recordInto, recordNowhere } from '../../sync/internal.js';
import { clock } from '../../threads/index.js';
import type { Engine } from '../world/engine.js';
import { Board } from './board.js';
import { realTime } from './game-time.js';
import type { GroupContext } from './group-context.js';
import { Activity } from './group-record.js';
import type { GroupResult, GroupTask, MainThread } from './group-task.js';
import { connectGroup } from './group-world.js';
import { OpeningLog } from './opening-log.js';
import { Player } from './player.js';
import { SeededPlay } from './seeded-play.js';
import { SharedTerminal } from './shared-terminal.js';
import { builtInStrategy, loadStrategy } from './strategies/built-in.js';
import type { Strategy } from './strategy.js';
import { FreeOrder, OneAtATime, type TurnOrder } from './turn-order.js';
import { VirtualPlay } from './virtual-play.js';

async function loadPlayers(
  task: GroupTask,
  engine: Engine,
  context: GroupContext,
  mainThread: MainThread,
  virtual: VirtualPlay | undefined,
): Promise<Player[]> {
  const strategies = new Map<string, Strategy<unknown>>();
  const players: Player[] = [];
  for (const assigned of task.players) {
    context.board.setThread(assigned.index, threadId);
    let strategy = strategies.get(assigned.strategy) ?? builtInStrategy(assigned.strategy);
    if (strategy === undefined) {
      context.group.begin(assigned.index);
      context.group.isLoading = true;
      strategy = await loadStrategy(assigned.strategy);
      context.group.isLoading = false;
      strategies.set(assigned.strategy, strategy);
    }
    players.push(new Player(assigned, virtual?.guard(strategy) ?? strategy, engine, context, mainThread));
  }
  return players;
}

/** Plays moves until one has to be waited for, and gives its promise; or until there are no more. */
function playWhileSynchronous(order: TurnOrder): Promise<void> | undefined {
  for (let player = order.next(); player !== undefined; player = order.next()) {
    const pending = player.move(order.isAlone);
    if (pending !== undefined) return pending.then(order.done.bind(order, player));
    order.done(player);
  }
  return undefined;
}

async function play(
  { group: index }: GroupTask,
  { board, group, settings }: GroupContext,
  all: Player[],
): Promise<void> {
  const players = all.filter((player) => player.isPlaying);
  const order =
    settings.order === 'free'
      ? new FreeOrder(board, players)
      : new OneAtATime(board, index, players, settings.order === 'turns');
  for (let pending = playWhileSynchronous(order); pending; pending = playWhileSynchronous(order)) await pending;
  group.endMs = clock();
}

/** A worker's console reaches the main thread only while its event loop turns, and is lost when the thread ends. */
async function flushConsole(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  }
}

/** The task that the pool runs for each group. */
export async function playGroup(task: GroupTask): Promise<GroupResult> {
  const { game, port, seededSchedule } = task;
  const mainThread = wrap<MainThread>(port as unknown as Endpoint);
  const board = new Board(game.board);
  const group = board.group(task.group);
  const seeded = seededSchedule && new SeededPlay(group);
  const virtual = game.virtual && new VirtualPlay(task, game.virtual, board, mainThread);
  const context = {
    settings: game.settings,
    board,
    group,
    time: virtual ?? realTime(board),
    terminal: new SharedTerminal(game, mainThread, group, seeded),
    openings: game.openings && new OpeningLog(game.openings, game.locks.mode === 'global'),
  };
  let players: Player[] = [];
  const recording = game.recording
    ? recordInto(game.recording, task.group, virtual !== undefined)
    : virtual && recordNowhere();
  try {
    players = await loadPlayers(task, await connectGroup(task, context, seeded, virtual), context, mainThread, virtual);
    for (const player of players) await player.setUp();
    if (!virtual) recording?.begin();
    group.activity = Activity.blocked;
    board.arrive(task.group);
    board.waitForStart();
    if (seededSchedule) seeded?.join(seededSchedule, task.group, game);
    virtual?.join();
    // Now that threads run one at a time, they enter the profile in an order that the seed decides.
    if (virtual) recording?.begin();
    await play(task, context, players);
    return undefined;
  } catch (thrown) {
    return toErrorData(thrown);
  } finally {
    seeded?.leave();
    virtual?.leave();
    group.activity = Activity.untimed;
    for (const player of players) player.leave();
    recording?.end();
    port.close();
    await flushConsole();
  }
}
