import type { Readable, Writable } from 'node:stream';
import { checkInteger, checkKeys, type ErrorData, invalidOption } from '../errors.js';
import type { AdventurerData } from '../players/adventurer.js';
import { RAMBLER } from '../players/robots/rambler.js';
import { ADVENTURER } from '../players/seat-task.js';
import { isTerminal } from '../terminal/ask.js';
import type { ModuleLocation } from '../threads/load-module.js';
import { type Pool, withPool } from '../threads/pool.js';
import type { WorldDefinition } from '../world/definition.js';
import { LIMITS } from '../world/limits.js';
import type { PersonSnapshot } from '../world/snapshot.js';
import { DEFAULT_WORLD_SEED } from '../world-files/generate-world.js';
import { makeRobots } from './make-robots.js';
import type { SimulateOptions } from './options.js';
import type { GameResult, Standing } from './result.js';
import { checkOptions, MOST_MOVES, settingsFor } from './settings.js';
import { playGame, worldOrBundled } from './simulate.js';

/** Options of `runAdventure`. */
export interface AdventureOptions {
  /** Default: the bundled world. */
  readonly world?: WorldDefinition;
  /** How many robots hunt in the same world, each making one move for each of the player's. Default: 0. */
  readonly robots?: number;
  /** Whether the rooms are listed before play. Default: true. */
  readonly list?: boolean;
  /** Deals the items that have no place, and steers the robots. Default: 1, so that a walkthrough plays the same again. */
  readonly seed?: number;
  /** The URL or path of a `defineRules` module. */
  readonly rules?: ModuleLocation;
  /** Where commands come from. Default: stdin. */
  readonly input?: Readable;
  /** Where the game's text goes. Default: stdout. */
  readonly output?: Writable;
  /** Ends the game early, as `cancelled`. */
  readonly signal?: AbortSignal;
  /** Warm threads to play on. Default: threads that last for this game. */
  readonly pool?: Pool;
}

/** How an adventure ended. */
export interface AdventureResult {
  /** `finished`: the player reached EXIT. `quit`: QUIT, or the end of input. `failed`: a rule threw, or the thread died. */
  readonly ending: 'finished' | 'quit' | 'cancelled' | 'failed';
  /** Why it failed. */
  readonly error?: ErrorData;
  /** The player at the end. One who reached EXIT is in the last room before it. */
  readonly player: PersonSnapshot;
  readonly game: GameResult;
}

const OPTION_NAMES: readonly (keyof AdventureOptions)[] = [
  'world',
  'robots',
  'list',
  'seed',
  'rules',
  'input',
  'output',
  'signal',
  'pool',
];
/** One player moves at a time, so a crowd of robots gains nothing from a thread each. */
const MOST_THREADS = 8;
/** The robots keep to the player's pace, and the player is told of them. Ctrl-C ends a rule that never returns. */
const PACE = { schedule: 'turns', holdMs: 0, thinkMs: 0, narrate: false, moveTimeoutMs: 0 } as const;

/** The players, with strategies that `simulate` offers standing in for the adventure's own. */
function playersFor(world: WorldDefinition, robots: number): SimulateOptions['players'] {
  const residents = world.people?.map(({ name }) => name) ?? [];
  let name = 'Adventurer';
  for (let number = 2; residents.includes(name); number++) name = `Adventurer${number}`;
  return [{ name, strategy: 'human' }, ...makeRobots(robots, 'random', residents)];
}

function resultOf(game: GameResult): AdventureResult {
  const player = game.world.people[0] as PersonSnapshot;
  const { status, error } = game.standings.find(({ name }) => name === player.name) as Standing;
  const ending = status === 'quit' && game.cancelled ? 'cancelled' : status;
  return { ending, ...(error !== undefined && { error }), player, game };
}

/**
 * Plays the text adventure, reading commands from `input` until the player reaches EXIT, quits or the input ends. Bad
 * options, worlds and rules throw `InputError` before play starts.
 */
export async function runAdventure(options: AdventureOptions = {}): Promise<AdventureResult> {
  checkKeys('the options of runAdventure()', options, OPTION_NAMES);
  const { robots = 0, list = true, seed = DEFAULT_WORLD_SEED, ...shared } = options;
  checkInteger('robots', robots, 0, LIMITS.people - 1);
  if (typeof list !== 'boolean') throw invalidOption('list', 'true or false', list);
  return withPool(options.pool, async (pool) => {
    const world = await worldOrBundled(options.world);
    const hunt: SimulateOptions = { ...shared, ...PACE, seed, moves: MOST_MOVES, players: playersFor(world, robots) };
    checkOptions(hunt);
    const settings = settingsFor(hunt, world, Math.min(pool.capacity, MOST_THREADS));
    const isTyped = isTerminal(options.input ?? process.stdin) && isTerminal(options.output ?? process.stdout);
    const data: AdventurerData = { synonyms: world.synonyms ?? {}, list, hasRobots: robots > 0, isTyped };
    const players = settings.players.map(({ name }, index) =>
      index === 0 ? { name, strategy: ADVENTURER, data } : { name, strategy: RAMBLER },
    );
    return resultOf(await playGame(pool, world, { ...settings, players }, hunt));
  });
}
