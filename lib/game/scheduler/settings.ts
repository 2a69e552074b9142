import { availableParallelism } from 'node:os';
import { checkChoice, checkFlag, checkInteger, checkKeys, InputError, invalidOption } from '../../errors.js';
import { freshSeed } from '../../random.js';
import { BACKENDS } from '../../sync/internal.js';
import { BUNDLED_LOCKS, moduleUrl, nameOrModule } from '../../threads/index.js';
import { CLOCKS, TIMINGS } from '../players/game-time.js';
import { ADVENTURER } from '../players/group-task.js';
import { isTerminal } from '../terminal/ask.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { LIMITS } from '../world/memory/limits.js';
import { LOCK_MODES } from '../world/memory/locks.js';
import { checkPlayers } from './check-players.js';
import type { ScheduleName, Settings, SimulateOptions } from './options.js';
import { checkVirtualGame } from './virtual-game.js';

const DEFAULT_MOVES = 10;
const DEFAULT_SLOTS = 5;
const DEFAULT_MOVE_TIMEOUT_MS = 10_000;
export const SCHEDULES: readonly ScheduleName[] = ['free', 'turns', 'seeded'];
/** The locks that a game takes by name. */
export const LOCK_NAMES: readonly string[] = [...LOCK_MODES, ...BUNDLED_LOCKS];

/** Robots would finish before a human had read one line. These defaults slow them down and narrate their moves. */
const PACED = { holdMs: 300, thinkMs: 500, narrate: true };
const UNPACED = { holdMs: 0, thinkMs: 0, narrate: false };
export const MOST_MOVES = 2 ** 31 - 1;
const LONGEST_MS = 2 ** 31 - 1;
const MOST_SPARE_ITEMS = 10_000;

const OPTION_NAMES: readonly (keyof SimulateOptions)[] = [
  'players',
  'world',
  'moves',
  'slots',
  'seed',
  'schedule',
  'lock',
  'backend',
  'rules',
  'threads',
  'pool',
  'holdMs',
  'thinkMs',
  'timing',
  'clock',
  'narrate',
  'moveTimeoutMs',
  'maxItems',
  'profile',
  'signal',
  'input',
  'output',
];

/** Whether a strategy is a person at the terminal, who gets a thread of their own. */
export function isHuman({ strategy }: { readonly strategy: string }): boolean {
  return strategy === 'human' || strategy === ADVENTURER;
}

export function checkDuration(name: string, value: unknown): number {
  if (typeof value === 'number' && value >= 0 && value <= LONGEST_MS) return value;
  throw invalidOption(name, `a number of milliseconds from 0 to ${LONGEST_MS}`, value);
}

/** Checks the options that are used before the settings are worked out, and that no other is unknown. */
export function checkOptions(options: SimulateOptions): void {
  checkKeys('the options of simulate()', options, OPTION_NAMES);
  const { signal, input, output, narrate, profile } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw invalidOption('signal', 'an AbortSignal', signal);
  if (input !== undefined && typeof input?.pause !== 'function') throw invalidOption('input', 'a Readable', input);
  if (output !== undefined && typeof output?.write !== 'function') throw invalidOption('output', 'a Writable', output);
  checkFlag('narrate', narrate);
  checkFlag('profile', profile);
}

function scheduleOf({ schedule = 'free' }: SimulateOptions): Settings['schedule'] {
  if (typeof schedule === 'string') return checkChoice('schedule', schedule, SCHEDULES);
  if (typeof schedule?.next === 'function') return 'custom';
  throw invalidOption('schedule', `${SCHEDULES.join(', ')} or an object with a next(readyNames) function`, schedule);
}

/** How many threads the robots get, out of at most `capacity` for everybody. */
function robotThreads(asked: number | undefined, robots: number, humans: number, capacity: number): number {
  const room = capacity - humans;
  // Past the limit of threads, a thread each is out of the question, and more than one a core gains nothing.
  const usual = robots + humans > LIMITS.threads ? availableParallelism() : robots;
  const wanted =
    asked === undefined ? Math.max(1, Math.min(usual, room)) : checkInteger('threads', asked, 1, LIMITS.threads);
  const threads = Math.min(wanted, robots);
  if (threads <= room) return threads;
  throw new InputError('ERR_LIMIT', `this game needs ${threads + humans} threads, but can have only ${capacity}`);
}

/** Checks the options and fills the defaults in. `world` is checked already; `capacity` is the pool's. */
export function settingsFor(options: SimulateOptions, world: WorldDefinition, capacity: number): Settings {
  const players = checkPlayers(options.players);
  const humans = players.filter(isHuman).length;
  const threads = robotThreads(options.threads, players.length - humans, humans, capacity);
  const pace = humans > 0 && isTerminal(options.input ?? process.stdin) ? PACED : UNPACED;
  const moves = checkInteger('moves', options.moves ?? DEFAULT_MOVES, 1, MOST_MOVES);
  const items = world.items?.length ?? 0;
  const usualMaxItems = Math.min(items + Math.min(players.length * moves, MOST_SPARE_ITEMS), LIMITS.items);
  const settings: Settings = {
    seed: checkInteger('seed', options.seed ?? freshSeed(), 0),
    players,
    moves,
    slots: checkInteger('slots', options.slots ?? DEFAULT_SLOTS, 1, LIMITS.items),
    schedule: scheduleOf(options),
    lock: nameOrModule('lock', options.lock ?? 'adaptive', LOCK_NAMES),
    backend: checkChoice('backend', options.backend ?? 'wasm', BACKENDS),
    ...(options.rules !== undefined && { rules: moduleUrl('rules', options.rules) }),
    ...(threads > 0 && { threads }),
    holdMs: checkDuration('holdMs', options.holdMs ?? pace.holdMs),
    thinkMs: checkDuration('thinkMs', options.thinkMs ?? pace.thinkMs),
    timing: checkChoice('timing', options.timing ?? 'fixed', TIMINGS),
    clock: checkChoice('clock', options.clock ?? 'real', CLOCKS),
    narrate: options.narrate ?? pace.narrate,
    moveTimeoutMs: checkDuration('moveTimeoutMs', options.moveTimeoutMs ?? DEFAULT_MOVE_TIMEOUT_MS),
    maxItems: checkInteger('maxItems', options.maxItems ?? usualMaxItems, items, LIMITS.items),
    ...(options.world !== undefined && { world }),
  };
  if (settings.clock === 'virtual') {
    checkVirtualGame(settings, players.find(isHuman)?.name, options.threads === undefined ? threads : undefined);
  }
  return settings;
}

/** How many threads a game takes. */
export function groupCount({ players, threads = 0 }: Settings): number {
  return threads + players.filter(isHuman).length;
}
