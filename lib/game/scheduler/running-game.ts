// Everything that a game needs in shared memory, made on the main thread and given back when it ends.
import { type EventSchedule, SeededSchedule } from '../../runtime/internal.js';
import { Mutex } from '../../sync/index.js';
import { Board } from '../players/board.js';
import { NOBODY } from '../players/group-record.js';
import { ADVENTURER, type AssignedPlayer, type GameHandle } from '../players/group-task.js';
import { openGameLocks } from '../players/group-world.js';
import { OpeningLog } from '../players/opening-log.js';
import { loadRules } from '../players/user-modules.js';
import { Backlog } from '../terminal/backlog.js';
import { RING_BYTES, Ring } from '../terminal/ring.js';
import { buildWorld } from '../world/build.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { connect, type Engine } from '../world/engine.js';
import type { WorldLocks } from '../world/memory/locks.js';
import { makeLocks } from './game-locks.js';
import type { Settings } from './options.js';
import type { SpareMemory } from './pool/spare-memory.js';
import { isHuman } from './settings.js';
import { setUpVirtualGame } from './virtual-game.js';

/** The main thread's view of a game, from its set-up until its memory goes back to the pool. */
export interface RunningGame {
  readonly handle: GameHandle;
  readonly board: Board;
  readonly ring: Ring;
  /** Under the `seeded` schedule. */
  readonly seededSchedule: SeededSchedule | undefined;
  /** On the virtual clock. */
  readonly eventSchedule: EventSchedule | undefined;
  /** The main thread's connection, for reclaiming after a death and for the result. It takes no lock. */
  readonly engine: Engine;
  /** The main thread's view of the world's locks. */
  readonly locks: WorldLocks;
  /** The players of each group. */
  readonly groups: readonly (readonly AssignedPlayer[])[];
  /** Gives the locks and the memory back. Every task must have ended. */
  dispose(): void;
}

const ORDERS = { free: 'free', seeded: 'free', turns: 'turns', custom: 'main' } as const;

/** Spreads the robots round robin over `threads` groups. Each human then gets a group of their own. */
function assignPlayers({ players, threads = 0 }: Settings): AssignedPlayer[][] {
  const groups = Array.from({ length: threads }, (): AssignedPlayer[] => []);
  let robots = 0;
  players.forEach(({ name, strategy, data }, index) => {
    const player = { index, name, strategy, data, isHuman: isHuman({ strategy }) };
    if (player.isHuman) groups.push([player]);
    else groups[robots++ % threads]?.push(player);
  });
  return groups;
}

function makeBoard(
  settings: Settings,
  groups: RunningGame['groups'],
  memory: SpareMemory,
): Pick<GameHandle, 'board' | 'ring'> {
  const players = settings.players.length;
  const boardBytes = Board.bytesFor(groups.length, players);
  const buffer = memory.take(boardBytes + RING_BYTES);
  const mainPlayer = groups.flat().find(({ strategy }) => strategy === ADVENTURER)?.index;
  return { board: { buffer, groups: groups.length, players, mainPlayer }, ring: { buffer, byteOffset: boardBytes } };
}

export async function setUpGame(
  settings: Settings,
  definition: WorldDefinition,
  memory: SpareMemory,
  recording?: GameHandle['recording'],
): Promise<RunningGame> {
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
  const groups = assignPlayers(settings);
  const hasHumans = settings.players.some(isHuman);
  const { seed, moves, slots, holdMs, thinkMs, narrate, schedule, clock = 'real', timing = 'fixed' } = settings;
  const virtual = clock === 'virtual' ? setUpVirtualGame(settings, groups.length) : undefined;
  const handle: GameHandle = {
    settings: { seed, moves, slots, holdMs, thinkMs, clock, timing, narrate, order: ORDERS[schedule] },
    world,
    locks: locks.handle,
    rules: settings.rules,
    // Fair, so that humans take turns at it and a talkative robot can't shut them out.
    terminalLock: new Mutex({ name: 'the terminal', policy: 'fair', backend: 'atomics' }).handle,
    ...makeBoard(settings, groups, memory),
    backlog: hasHumans && schedule === 'free' ? Backlog.create() : undefined,
    // Only free threads meet at a chest for a time that means something, and other schedules repeat their narration.
    openings: (hasHumans || narrate) && schedule === 'free' ? OpeningLog.allocate() : undefined,
    virtual: virtual?.handle,
    recording,
  };

  const groupOfPlayer: number[] = [];
  for (const [group, players] of groups.entries()) for (const { index } of players) groupOfPlayer[index] = group;
  const board = new Board(handle.board);
  board.reset(groupOfPlayer, settings.seed, schedule === 'custom' ? NOBODY : 0);
  const ring = new Ring(handle.ring);
  ring.reset();

  const dispose = (): void => {
    locks.dispose();
    memory.give(world.buffer);
    memory.give(handle.board.buffer);
  };
  // The virtual clock is seeded already.
  const seededSchedule =
    schedule === 'seeded' && !virtual ? SeededSchedule.create({ threads: groups.length, seed }) : undefined;
  const opened = await openGameLocks(handle);
  return {
    handle,
    board,
    ring,
    seededSchedule,
    eventSchedule: virtual?.schedule,
    groups,
    dispose,
    locks: opened,
    engine: connect(world, opened, rules),
  };
}
