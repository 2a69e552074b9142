// Everything that a game needs in shared memory, made on the main thread and given back when it ends.
import { SeededBaton } from '../baton/seeded.js';
import { Board } from '../players/board.js';
import { NOBODY } from '../players/seat-record.js';
import { ADVENTURER, type GameHandle, type SeatedPlayer } from '../players/seat-task.js';
import { openGameLocks } from '../players/seat-world.js';
import { Mutex } from '../sync/index.js';
import { RING_BYTES, Ring } from '../terminal/ring.js';
import type { SpareMemory } from '../threads/spare-memory.js';
import { loadLock, loadRules } from '../threads/user-modules.js';
import { buildWorld } from '../world/build.js';
import type { WorldDefinition } from '../world/definition.js';
import { connect, type Engine } from '../world/engine.js';
import { type Layout, registryLock } from '../world/layout.js';
import { createLocks, LOCK_MODES, type LockMode, type WorldLocks } from '../world/locks.js';
import { UserLocks } from '../world/user-locks.js';
import type { Settings } from './options.js';
import { isHuman } from './settings.js';

export interface Stage {
  readonly handle: GameHandle;
  readonly board: Board;
  readonly ring: Ring;
  /** Under the `seeded` schedule. */
  readonly baton: SeededBaton | undefined;
  /** The main thread's connection, for reclaiming after a death and for the result. It takes no lock. */
  readonly engine: Engine;
  /** The main thread's view of the world's locks. */
  readonly locks: WorldLocks;
  /** The players of each seat. */
  readonly seats: readonly (readonly SeatedPlayer[])[];
  /** Gives the locks and the memory back. Every task must have ended. */
  dispose(): void;
}

const ORDERS = { free: 'free', seeded: 'free', turns: 'turns', custom: 'main' } as const;

/** Robots are dealt round their threads; each human comes after, alone. */
function seatPlayers({ players, threads = 0 }: Settings): SeatedPlayer[][] {
  const seats = Array.from({ length: threads }, (): SeatedPlayer[] => []);
  let robots = 0;
  players.forEach(({ name, strategy, data }, index) => {
    const player = { index, name, strategy, data, isHuman: isHuman({ strategy }) };
    if (player.isHuman) seats.push([player]);
    else seats[robots++ % threads]?.push(player);
  });
  return seats;
}

async function makeLocks(
  { lock, backend }: Settings,
  layout: Layout,
): Promise<{ handle: GameHandle['locks']; dispose(): void }> {
  const count = registryLock(layout) + 1;
  if (LOCK_MODES.includes(lock as LockMode)) return createLocks(lock as LockMode, count, backend);
  const buffer = UserLocks.allocate(await loadLock(lock), count);
  return { handle: { mode: 'module', href: lock, buffer }, dispose: () => {} };
}

function makeBoard(settings: Settings, seats: Stage['seats'], memory: SpareMemory): Pick<GameHandle, 'board' | 'ring'> {
  const players = settings.players.length;
  const boardBytes = Board.bytesFor(seats.length, players);
  const buffer = memory.take(boardBytes + RING_BYTES);
  return { board: { buffer, seats: seats.length, players }, ring: { buffer, byteOffset: boardBytes } };
}

export async function buildStage(
  settings: Settings,
  definition: WorldDefinition,
  memory: SpareMemory,
  recording?: GameHandle['recording'],
): Promise<Stage> {
  const rules = await loadRules(settings.rules);
  const world = buildWorld(definition, {
    rules,
    seed: settings.seed,
    players: settings.players.map(({ name }) => name),
    adventurer: settings.players.find(({ strategy }) => strategy === ADVENTURER)?.name,
    room: { items: settings.maxItems - (definition.items?.length ?? 0) },
    allocate: (bytes) => memory.take(bytes),
  });
  const locks = await makeLocks(settings, world.layout);
  const seats = seatPlayers(settings);
  const { moves, slots, holdMs, thinkMs, narrate, schedule } = settings;
  const handle: GameHandle = {
    settings: { moves, slots, holdMs, thinkMs, narrate, order: ORDERS[schedule] },
    world,
    locks: locks.handle,
    rules: settings.rules,
    // Fair, so that humans take turns at it and a talkative robot can't shut them out.
    terminalLock: new Mutex({ name: 'the terminal', policy: 'fair', backend: 'atomics' }).handle,
    ...makeBoard(settings, seats, memory),
    recording,
  };

  const seating: number[] = [];
  for (const [seat, players] of seats.entries()) for (const { index } of players) seating[index] = seat;
  const board = new Board(handle.board);
  board.reset(seating, settings.seed, schedule === 'custom' ? NOBODY : 0);
  const ring = new Ring(handle.ring);
  ring.reset();

  const dispose = (): void => {
    locks.dispose();
    memory.give(world.buffer);
    memory.give(handle.board.buffer);
  };
  const baton = schedule === 'seeded' ? SeededBaton.create({ threads: seats.length, seed: settings.seed }) : undefined;
  const opened = await openGameLocks(handle);
  return { handle, board, ring, baton, seats, dispose, locks: opened, engine: connect(world, opened, rules) };
}
