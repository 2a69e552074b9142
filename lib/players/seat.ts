// One thread's whole part in a game: load, set up, wait for the start, and play.
import { threadId } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { toErrorData } from '../errors.js';
import { recordInto } from '../sync/profile-switch.js';
import { clock } from '../threads/clock.js';
import type { Engine } from '../world/engine.js';
import { Board } from './board.js';
import { Player } from './player.js';
import { Activity } from './seat-record.js';
import type { Host, SeatResult, SeatTask } from './seat-task.js';
import { connectSeat } from './seat-world.js';
import { SeededSeat } from './seeded-play.js';
import { SharedTerminal } from './shared-terminal.js';
import { builtInStrategy, loadStrategy } from './strategies.js';
import type { Strategy } from './strategy.js';
import type { Surroundings } from './surroundings.js';
import { FreeOrder, OneAtATime, type TurnOrder } from './turn-order.js';

async function loadPlayers(task: SeatTask, engine: Engine, around: Surroundings, host: Host): Promise<Player[]> {
  const strategies = new Map<string, Strategy<unknown>>();
  const players: Player[] = [];
  for (const seated of task.players) {
    around.board.setThread(seated.index, threadId);
    let strategy = strategies.get(seated.strategy) ?? builtInStrategy(seated.strategy);
    if (strategy === undefined) {
      around.seat.begin(seated.index);
      around.seat.isLoading = true;
      strategy = await loadStrategy(seated.strategy);
      around.seat.isLoading = false;
      strategies.set(seated.strategy, strategy);
    }
    players.push(new Player(seated, strategy, engine, around, host));
  }
  return players;
}

/** Plays moves until one has to be waited for, and gives its promise; or until there are no more. */
function playWhileSynchronous(order: TurnOrder): Promise<void> | undefined {
  for (let player = order.next(); player !== undefined; player = order.next()) {
    const pending = player.move();
    if (pending !== undefined) return pending.then(order.done.bind(order, player));
    order.done(player);
  }
  return undefined;
}

async function play({ seat: index }: SeatTask, { board, seat, settings }: Surroundings, all: Player[]): Promise<void> {
  const players = all.filter((player) => player.isPlaying);
  const order =
    settings.order === 'free'
      ? new FreeOrder(board, players)
      : new OneAtATime(board, index, players, settings.order === 'turns');
  for (let pending = playWhileSynchronous(order); pending; pending = playWhileSynchronous(order)) await pending;
  seat.endMs = clock();
}

/** A worker's console reaches the main thread only while its event loop turns, and is lost when the thread ends. */
async function flushConsole(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  }
}

/** The task that the pool runs for each seat. */
export async function playSeat(task: SeatTask): Promise<SeatResult> {
  const { game, port, baton } = task;
  const host = wrap<Host>(port as unknown as Endpoint);
  const board = new Board(game.board);
  const seat = board.seat(task.seat);
  const seeded = baton && new SeededSeat(seat);
  const around = { settings: game.settings, board, seat, terminal: new SharedTerminal(game, host, seat, seeded) };
  let players: Player[] = [];
  const recording = game.recording && recordInto(game.recording, task.seat);
  try {
    players = await loadPlayers(task, await connectSeat(game, seat, seeded), around, host);
    for (const player of players) await player.setUp();
    recording?.begin();
    seat.activity = Activity.blocked;
    board.arrive(task.seat);
    board.waitForStart();
    if (baton) seeded?.join(baton, task.seat, game);
    await play(task, around, players);
    return undefined;
  } catch (thrown) {
    return toErrorData(thrown);
  } finally {
    seeded?.leave();
    seat.activity = Activity.excused;
    for (const player of players) player.leave();
    recording?.end();
    port.close();
    await flushConsole();
  }
}
