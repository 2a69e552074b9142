import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { checkFlag, checkInteger, checkKeys, type ErrorData, invalidOption } from '../../errors.js';
import type { ModuleLocation } from '../../threads/index.js';
import type { AdventureSetup } from '../languages/adventure/adventure.js';
import { ADVENTURER } from '../players/group-task.js';
import type { AdventurerData } from '../players/strategies/adventurer.js';
import { RAMBLER } from '../players/strategies/rambler.js';
import { isTerminal } from '../terminal/ask.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { LIMITS } from '../world/memory/limits.js';
import type { PersonSnapshot } from '../world/snapshot.js';
import { DEFAULT_WORLD_SEED } from '../world-files/generate/generate-world.js';
import { makeRobots } from './make-robots.js';
import type { SimulateOptions } from './options.js';
import { type Pool, withPool } from './pool/pool.js';
import type { GameResult, Standing } from './result.js';
import { checkOptions, MOST_MOVES, settingsFor } from './settings.js';
import { type GameWatcher, playGame, worldOrBundled } from './simulate.js';

/** Options of `runAdventure`. */
export interface AdventureOptions {
  /** Default: the bundled world. */
  readonly world?: WorldDefinition;
  /** How many robots hunt in the same world, each making one move for each of the player's. Default: 0, or as saved. */
  readonly robots?: number;
  /** Whether the rooms are listed before play. Default: true, unless a game is restored. */
  readonly list?: boolean;
  /** Deals the items that have no place, and steers the robots. Default: 1, so that a walkthrough plays the same again. */
  readonly seed?: number;
  /** The URL or path of a `defineRules` module. */
  readonly rules?: ModuleLocation;
  /** The path or `file:` URL of a saved game to go on with. `world` and `rules` must be those that it was saved with. */
  readonly restore?: string | URL;
  /** Whether SAVE and RESTORE work. Turn it off if whoever types should not write or read files. Default: true. */
  readonly saves?: boolean;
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
  'restore',
  'saves',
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

/** Reads a saved game. The adventure's language is loaded only here and in `runAdventure`, so that no hunt pays for it. */
export async function readSavedGame(location: string | URL): Promise<NonNullable<AdventureSetup['restore']>> {
  const file = location instanceof URL && location.protocol === 'file:' ? fileURLToPath(location) : location;
  if (typeof file !== 'string' || file === '') throw invalidOption('restore', 'a path or a file: URL', location);
  const { readSave } = await import('../languages/adventure/save-file.js');
  return { file, saved: readSave(file) };
}

/**
 * Plays the text adventure, reading commands from `input` until the player reaches EXIT, quits or the input ends. Bad
 * options, worlds, rules and saved games throw `InputError` before play starts.
 *
 * @example
 * import { Readable } from 'node:stream';
 *
 * const { ending, player } = await runAdventure({ input: Readable.from(['take map\n', 'east\n']) });
 * console.log(ending, player.place); // quit 2
 */
export async function runAdventure(options: AdventureOptions = {}): Promise<AdventureResult> {
  checkKeys('the options of runAdventure()', options, OPTION_NAMES);
  const restore = options.restore === undefined ? undefined : await readSavedGame(options.restore);
  const {
    robots = (restore?.saved.players.length ?? 1) - 1,
    seed = restore?.saved.seed ?? DEFAULT_WORLD_SEED,
    list = restore === undefined,
    saves = true,
    restore: _,
    ...shared
  } = options;
  checkInteger('robots', robots, 0, LIMITS.people - 1);
  checkFlag('list', list);
  checkFlag('saves', saves);
  const { identify } = await import('../languages/adventure/save-file.js');
  const { checkFits } = await import('../languages/adventure/saving.js');
  return withPool(options.pool, async (pool) => {
    const world = await worldOrBundled(options.world);
    const hunt: SimulateOptions = { ...shared, ...PACE, seed, moves: MOST_MOVES, players: playersFor(world, robots) };
    checkOptions(hunt);
    const settings = settingsFor(hunt, world, Math.min(pool.capacity, MOST_THREADS));
    const isTyped = isTerminal(options.input ?? process.stdin) && isTerminal(options.output ?? process.stdout);
    const game = { world: identify(world), seed, robots };
    const data: AdventurerData = {
      ...game,
      synonyms: world.synonyms ?? {},
      list,
      saves,
      isTyped,
      ...(restore && { restore }),
    };
    const players = settings.players.map(({ name }, index) =>
      index === 0 ? { name, strategy: ADVENTURER, data } : { name, strategy: RAMBLER },
    );
    // The adventurer restores the game in the first move. A misfit found only then would be a failed game, not bad input.
    const checkRestore: GameWatcher = ({ engine }) => {
      if (restore !== undefined) checkFits(restore.file, restore.saved, game, engine);
      return () => {};
    };
    return resultOf(await playGame(pool, world, { ...settings, players }, hunt, checkRestore));
  });
}
