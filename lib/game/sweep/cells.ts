// The cells of a sweep's grid: one for each combination of its axes' values.
import { checkChoice, InputError } from '../../errors.js';
import { figure } from '../../text/index.js';
import type { Settings, SimulateOptions } from '../scheduler/options.js';
import { SCHEDULES, settingsFor } from '../scheduler/settings.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { LIMITS } from '../world/memory/limits.js';
import type { Axes } from './axes.js';
import type { CellSetup } from './contention.js';
import { lineUpCount } from './line-ups.js';
import { GAME_OPTIONS, type SweepOptions } from './options.js';

const MOST_CELLS = 1000;
/** The robots that open the chest exactly once in each move. */
const QUEUEING_STRATEGIES = ['random', 'greedy'];

export interface Cell {
  readonly lockName: string;
  readonly lineUps: number;
  readonly world: WorldDefinition;
  /** All but the seed and who the players are. */
  readonly settings: Settings;
  /** In a contention sweep. */
  readonly setup: CellSetup | undefined;
}

/** Whether a game's time means something, and so is recorded. Other records repeat exactly. */
export function isTimed({ schedule, clock }: Settings, isProfiled: boolean): boolean {
  return schedule === 'free' || clock === 'virtual' || isProfiled;
}

function setupOf(settings: Settings, world: WorldDefinition, { strategies }: Axes): CellSetup {
  const { holdMs, thinkMs, threads = 0, timing = 'fixed', clock = 'real', schedule, lock, players } = settings;
  const places = world.places.length;
  const isQueue =
    places === 1 &&
    threads === players.length &&
    holdMs + thinkMs > 0 &&
    (schedule === 'free' || (schedule === 'seeded' && clock === 'virtual')) &&
    // Under `global` a move takes the lock once more, to leave.
    !['none', 'global'].includes(lock) &&
    strategies.every(({ strategy }) => QUEUEING_STRATEGIES.includes(strategy));
  return { holdMs, thinkMs, places, threads, timing, ...(isQueue && { model: 'queue' }), clock };
}

/** Checks the options that decide a game. `worlds` are checked already; `capacity` is the pool's. */
export function makeCells(
  options: SweepOptions,
  axes: Axes,
  worlds: readonly WorldDefinition[],
  capacity: number,
): Cell[] {
  const { playerCounts, locks, holdMs: holds, thinkMs: thinks, threads: threadCounts } = axes;
  const variants = worlds.length * holds.length * thinks.length * threadCounts.length;
  const count = playerCounts.length * locks.length * variants;
  if (count > MOST_CELLS) {
    throw new InputError(
      'ERR_LIMIT',
      `a sweep has at most ${figure(MOST_CELLS)} cells, and its lists make ${figure(count)}`,
    );
  }
  const common: Partial<SimulateOptions> = Object.fromEntries(GAME_OPTIONS.map((key) => [key, options[key]]));
  const isVirtual = options.clock === 'virtual';
  const schedule = checkChoice('schedule', options.schedule ?? (isVirtual ? 'free' : 'turns'), SCHEDULES);
  const dials = worlds.flatMap((world) =>
    holds.flatMap((holdMs) => thinks.map((thinkMs) => ({ world, holdMs, thinkMs }))),
  );

  const threadsFor = (players: number): (number | undefined)[] => {
    // When one player moves at a time, a second thread adds only the cost of passing the turn.
    const usual = schedule === 'turns' ? 1 : isVirtual ? undefined : Math.min(players, LIMITS.threads);
    // Counts above that of the players all come to a thread each.
    return [...new Set(threadCounts.map((threads) => (threads === undefined ? usual : Math.min(threads, players))))];
  };
  return playerCounts.flatMap((playerCount) => {
    const players = Array.from({ length: playerCount }, (_, seat) => ({ name: String(seat) }));
    const lineUps = lineUpCount(axes.strategies.length, playerCount);
    return locks.flatMap(({ name: lockName, lock }) =>
      threadsFor(playerCount).flatMap((threads) =>
        dials.map(({ world, ...times }): Cell => {
          const settings = settingsFor(
            { ...common, ...times, players, schedule, lock, threads, seed: 0 },
            world,
            capacity,
          );
          const isContention = variants > 1 || isTimed(settings, options.profile === true);
          return {
            lockName,
            lineUps,
            world,
            settings,
            setup: isContention ? setupOf(settings, world, axes) : undefined,
          };
        }),
      ),
    );
  });
}
