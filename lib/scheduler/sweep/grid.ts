import { checkChoice, checkInteger, checkKeys, InputError } from '../../errors.js';
import { figure } from '../../text/counts.js';
import type { WorldDefinition } from '../../world/definition.js';
import { LIMITS } from '../../world/limits.js';
import type { Settings, SimulateOptions } from '../options.js';
import { SCHEDULES, settingsFor } from '../settings.js';
import { type Axes, checkAxes, type Entrant } from './axes.js';
import type { GamePlace } from './game.js';
import { identify } from './identity.js';
import { lineUp, lineUpCount } from './line-ups.js';
import { GAME_OPTIONS, type SweepOptions } from './options.js';
import { sourceOf } from './sources.js';

/** A sweep keeps one bit for each game. */
export const MOST_GAMES = 100_000_000;
const MOST_CELLS = 100;
const DEFAULT_SEEDS = 100;

/** One count of players with one lock. */
interface Cell {
  readonly lockName: string;
  readonly lineUps: number;
  /** All but the seed and who the players are. */
  readonly settings: Settings;
}

/** A game that is yet to be played. */
export interface PlannedGame {
  readonly place: GamePlace;
  /** The name of each seat's strategy. */
  readonly names: readonly string[];
  readonly settings: Settings;
}

function toPlayers(seats: readonly Entrant[]): Entrant[] {
  const isRepeated = new Set(seats).size < seats.length;
  return seats.map((entrant, seat) => (isRepeated ? { ...entrant, name: `${entrant.name} #${seat + 1}` } : entrant));
}

function makeCells(options: SweepOptions, axes: Axes, world: WorldDefinition, capacity: number): Cell[] {
  const count = axes.playerCounts.length * axes.locks.length;
  if (count > MOST_CELLS) {
    throw new InputError('ERR_LIMIT', `a sweep has at most ${MOST_CELLS} pairs of player count and lock, not ${count}`);
  }
  const common: Partial<SimulateOptions> = Object.fromEntries(GAME_OPTIONS.map((key) => [key, options[key]]));
  const schedule = checkChoice('schedule', options.schedule ?? 'turns', SCHEDULES);
  return axes.playerCounts.flatMap((playerCount) => {
    const players = Array.from({ length: playerCount }, (_, seat) => ({ name: String(seat) }));
    // When one player moves at a time, a second thread adds only the cost of passing the turn.
    const threads = options.threads ?? (schedule === 'turns' ? 1 : Math.min(playerCount, LIMITS.threads));
    return axes.locks.map(({ name, lock }) => ({
      lockName: name,
      lineUps: lineUpCount(axes.strategies.length, playerCount),
      settings: settingsFor({ ...common, players, schedule, lock, threads, seed: 0 }, world, capacity),
    }));
  });
}

function cellFacts({ lockName, settings }: Cell): object {
  const { players, lock, rules, world: _, ...rest } = settings;
  const sources = { lock: sourceOf('lock', lock), rules: rules && sourceOf('rules', rules) };
  return { ...rest, ...sources, lockName, players: players.length };
}

/** The games of a sweep, numbered seed by seed, so that one that is cut short has gone equally far in every cell. */
export class Grid {
  readonly id: string;
  readonly strategies: readonly Entrant[];
  readonly cells: readonly Cell[];
  /** How many games this shard has. */
  readonly shardGames: number;
  readonly #seeds: number;
  readonly #firstSeed: number;
  readonly #gamesPerSeed: number;
  readonly #shard: NonNullable<SweepOptions['shard']>;

  /** Checks the options. `world` is checked already; `capacity` is the pool's. */
  constructor(options: SweepOptions, world: WorldDefinition, capacity: number) {
    const axes = checkAxes(options);
    const { seeds = DEFAULT_SEEDS, firstSeed = 1, shard = { index: 1, count: 1 } } = options;
    this.strategies = axes.strategies;
    this.cells = makeCells(options, axes, world, capacity);
    this.#seeds = checkInteger('seeds', seeds, 1);
    this.#gamesPerSeed = this.cells.reduce((sum, { lineUps }) => sum + lineUps, 0);
    if (seeds * this.#gamesPerSeed > MOST_GAMES) {
      const [most, asked] = [MOST_GAMES, seeds * this.#gamesPerSeed].map(figure);
      throw new InputError('ERR_LIMIT', `a sweep has at most ${most} games, and this grid has ${asked}`);
    }
    this.#firstSeed = checkInteger('firstSeed', firstSeed, 0, Number.MAX_SAFE_INTEGER - seeds);

    checkKeys('shard', shard, ['index', 'count']);
    const count = checkInteger('the count of shards', shard.count, 1);
    this.#shard = { count, index: checkInteger("a shard's index", shard.index, 1, count) };
    this.shardGames = (Math.floor((seeds - shard.index) / count) + 1) * this.#gamesPerSeed;

    const strategies = axes.strategies.map((each) => ({ ...each, strategy: sourceOf('strategy', each.strategy) }));
    this.id = identify(this.schedule, { world, strategies, seeds, firstSeed, cells: this.cells.map(cellFacts) });
  }

  get schedule(): Settings['schedule'] {
    return (this.cells[0] as Cell).settings.schedule;
  }

  isInShard(seed: number): boolean {
    return (seed - this.#firstSeed) % this.#shard.count === this.#shard.index - 1;
  }

  /** This shard's games, but for those that are done. */
  *plan(isDone: (game: number) => boolean): Generator<PlannedGame> {
    const games = this.#seeds * this.#gamesPerSeed;
    for (let seedIndex = this.#shard.index - 1; seedIndex < this.#seeds; seedIndex += this.#shard.count) {
      const seed = this.#firstSeed + seedIndex;
      let game = seedIndex * this.#gamesPerSeed;
      for (const { lockName, lineUps, settings } of this.cells) {
        const players = settings.players.length;
        for (let index = 0; index < lineUps; index++) {
          if (isDone(++game)) continue;
          const seats = lineUp(this.strategies, players, seed, index);
          yield {
            place: { sweep: this.id, game, games, seed, players, lock: lockName, lineUps },
            names: seats.map(({ name }) => name),
            settings: { ...settings, seed, players: toPlayers(seats) },
          };
        }
      }
    }
  }
}
