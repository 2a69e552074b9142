import { checkInteger, checkKeys, InputError } from '../../errors.js';
import { figure } from '../../text/index.js';
import type { Settings } from '../scheduler/options.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import { checkAxes, type Entrant } from './axes.js';
import { type Cell, makeCells } from './cells.js';
import type { GamePlace } from './game.js';
import { identify } from './identity.js';
import { lineUp } from './line-ups.js';
import type { SweepOptions } from './options.js';
import { sourceOf } from './sources.js';

/** A sweep keeps one bit for each game. */
export const MOST_GAMES = 100_000_000;
const DEFAULT_SEEDS = 100;

/** A game that is yet to be played. */
export interface PlannedGame {
  readonly cell: Cell;
  readonly place: GamePlace;
  /** The name of each seat's strategy. */
  readonly names: readonly string[];
  readonly settings: Settings;
}

function toPlayers(seats: readonly Entrant[]): Entrant[] {
  const isRepeated = new Set(seats).size < seats.length;
  return seats.map((entrant, seat) => (isRepeated ? { ...entrant, name: `${entrant.name} #${seat + 1}` } : entrant));
}

/** What has its default is left out, for the ids of stored sweeps were made before there was a choice. */
function cellFacts(cells: readonly Cell[]): object[] {
  // Many cells share a module, and finding its source reads all that it imports.
  const known = new Map<string, string>();
  const source: typeof sourceOf = (role, href) => {
    const found = known.get(href) ?? sourceOf(role, href);
    known.set(href, found);
    return found;
  };
  return cells.map(({ lockName, settings }) => {
    const { players, lock, rules, world: _, clock, timing, ...rest } = settings;
    const sources = { lock: source('lock', lock), rules: rules && source('rules', rules) };
    const time = { ...(clock !== 'real' && { clock }), ...(timing !== 'fixed' && { timing }) };
    return { ...rest, ...sources, ...time, lockName, players: players.length };
  });
}

/** The games of a sweep, numbered seed by seed, so that one that is cut short has gone equally far in every cell. */
export class Grid {
  readonly id: string;
  readonly strategies: readonly Entrant[];
  readonly cells: readonly Cell[];
  /** How many games this shard has. */
  readonly shardGames: number;
  /** How many all shards have. */
  readonly games: number;
  readonly isProfiled: boolean;
  /** What decides the games, but for how many seeds there are. */
  readonly #facts: object;
  readonly #seeds: number;
  readonly #firstSeed: number;
  readonly #gamesPerSeed: number;
  readonly #shard: NonNullable<SweepOptions['shard']>;

  /** Checks the options. `worlds` are checked already; `capacity` is the pool's. */
  constructor(options: SweepOptions, worlds: readonly WorldDefinition[], capacity: number) {
    const axes = checkAxes(options);
    const { seeds = DEFAULT_SEEDS, firstSeed = 1, shard = { index: 1, count: 1 } } = options;
    this.strategies = axes.strategies;
    this.cells = makeCells(options, axes, worlds, capacity);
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
    const world = worlds.length === 1 ? worlds[0] : worlds;
    this.games = seeds * this.#gamesPerSeed;
    this.isProfiled = options.profile === true;
    // A profile changes nothing in virtual time.
    const profile = (this.isProfiled && !this.isVirtual) || undefined;
    this.#facts = { world, strategies, firstSeed, profile, cells: cellFacts(this.cells) };
    this.id = this.idWith(seeds);
  }

  /** The id that this sweep would have with so many seeds. */
  idWith(seeds: number): string {
    // On the virtual clock the locks' steps have a say under every schedule.
    return identify(this.isVirtual ? 'free' : this.schedule, { ...this.#facts, seeds });
  }

  /** How many seeds a grid like this one has, if it has so many games. */
  seedsIn(games: number): number {
    return games / this.#gamesPerSeed;
  }

  get isVirtual(): boolean {
    return (this.cells[0] as Cell).settings.clock === 'virtual';
  }

  get schedule(): Settings['schedule'] {
    return (this.cells[0] as Cell).settings.schedule;
  }

  isInShard(seed: number): boolean {
    return (seed - this.#firstSeed) % this.#shard.count === this.#shard.index - 1;
  }

  /** This shard's games, but for those that are done. */
  *plan(isDone: (game: number) => boolean): Generator<PlannedGame> {
    const { games } = this;
    for (let seedIndex = this.#shard.index - 1; seedIndex < this.#seeds; seedIndex += this.#shard.count) {
      const seed = this.#firstSeed + seedIndex;
      let game = seedIndex * this.#gamesPerSeed;
      for (const cell of this.cells) {
        const { lockName, lineUps, settings } = cell;
        const players = settings.players.length;
        for (let index = 0; index < lineUps; index++) {
          if (isDone(++game)) continue;
          const seats = lineUp(this.strategies, players, seed, index);
          yield {
            cell,
            place: { sweep: this.id, game, games, seed, players, lock: lockName, lineUps },
            names: seats.map(({ name }) => name),
            settings: { ...settings, seed, players: toPlayers(seats) },
          };
        }
      }
    }
  }
}
