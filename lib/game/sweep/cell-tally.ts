// The sums of one cell. All are whole numbers, so that they come to the same in whatever order games are added.
import { type CellSetup, type ContentionFigures, MEASURES, pick, SETUP_FIELDS } from './contention.js';
import { ContentionTally } from './contention-tally.js';
import { type SweepGame, winnersOf } from './game.js';
import { meanInterval, wilsonInterval } from './intervals.js';
import type { CellSummary, StrategySummary } from './summary.js';
import { predict } from './theory.js';

const MICROSECONDS_PER_MS = 1000;

class StrategySums {
  games = 0;
  seats = 0;
  wins = 0;
  ties = 0;
  failures = 0;
  money = 0n;
  /** The sum of the squares of each seed's `money`. */
  squares = 0n;
  /** How many of its players won, by how many shared that win. */
  readonly #winners = new Map<number, number>();

  addWinners(sharers: number, count: number): void {
    this.#winners.set(sharers, (this.#winners.get(sharers) ?? 0) + count);
  }

  addSeed(seed: StrategySums): void {
    for (const key of ['games', 'seats', 'wins', 'ties', 'failures'] as const) this[key] += seed[key];
    this.money += seed.money;
    this.squares += seed.money * seed.money;
    for (const [sharers, count] of seed.#winners) this.addWinners(sharers, count);
  }

  summarize(name: string, seeds: number): StrategySummary {
    const { games, seats, wins, ties, failures, money, squares } = this;
    const shares = [...this.#winners].sort(([a], [b]) => a - b).map(([sharers, count]) => count / sharers);
    const winRate = shares.reduce((sum, share) => sum + share, 0) / games;
    const meanMoney = Number(money) / seats;
    const winInterval = wilsonInterval(winRate, seeds);
    const summary = { name, games, wins, ties, failures, winRate, winInterval, meanMoney };
    if (seeds === 1) return summary;
    const varianceOfTotals = Number(BigInt(seeds) * squares - money * money) / (seeds * (seeds - 1));
    const seatsPerSeed = seats / seeds;
    return {
      ...summary,
      moneyInterval: meanInterval(meanMoney, varianceOfTotals / (seatsPerSeed * seatsPerSeed), seeds),
    };
  }
}

/** The sums of one seed's games, or of whole seeds. */
class Sums {
  games = 0;
  failedAudits = 0;
  microseconds: number | undefined;
  readonly strategies = new Map<string, StrategySums>();

  addGame(game: SweepGame): void {
    this.games++;
    if (game.audit === 'failed') this.failedAudits++;
    if (game.elapsedMs !== undefined) this.#addTime(Math.round(game.elapsedMs * MICROSECONDS_PER_MS));
    const winners = winnersOf(game);
    for (const seat of game.seats) {
      const sums = this.#of(seat.name);
      sums.seats++;
      sums.money += BigInt(seat.money);
      if (seat.status === 'failed') sums.failures++;
      if (winners.has(seat)) sums.addWinners(winners.size, 1);
    }
    for (const name of new Set(game.seats.map(({ name }) => name))) this.#of(name).games++;
    const winningNames = new Set([...winners].map(({ name }) => name));
    for (const name of winningNames) this.#of(name)[winningNames.size === 1 ? 'wins' : 'ties']++;
  }

  addSeed(seed: Sums): void {
    this.games += seed.games;
    this.failedAudits += seed.failedAudits;
    if (seed.microseconds !== undefined) this.#addTime(seed.microseconds);
    for (const [name, sums] of seed.strategies) this.#of(name).addSeed(sums);
  }

  #addTime(microseconds: number): void {
    this.microseconds = (this.microseconds ?? 0) + microseconds;
  }

  #of(name: string): StrategySums {
    if (!this.strategies.has(name)) this.strategies.set(name, new StrategySums());
    return this.strategies.get(name) as StrategySums;
  }
}

/** A seed counts once all its line-ups are in: before that, some strategy has had the better seats. */
export class CellTally {
  readonly #players: number;
  readonly #lock: string;
  readonly #whole = new Sums();
  readonly #contention = new ContentionTally();
  readonly #unfinished = new Map<number, { sums: Sums; figures: ContentionFigures[] }>();
  #setup: CellSetup | undefined;
  #seeds = 0;

  constructor({ players, lock }: SweepGame) {
    this.#players = players;
    this.#lock = lock;
  }

  /**
   * Whether a game with its players and lock is of this cell. One that an older release played has no setup, and its
   * sweep has no other such cell.
   */
  takes(game: SweepGame): boolean {
    const setup = this.#setup;
    return setup === undefined || game.clock === undefined || SETUP_FIELDS.every((key) => game[key] === setup[key]);
  }

  add(game: SweepGame): void {
    if (game.clock !== undefined) this.#setup ??= pick(game, SETUP_FIELDS) as CellSetup;
    const seed = this.#unfinished.get(game.seed) ?? { sums: new Sums(), figures: [] };
    const { sums, figures } = seed;
    this.#unfinished.set(game.seed, seed);
    sums.addGame(game);
    if (game.movesPerSecond !== undefined) figures.push(pick(game, [...MEASURES, 'busiestLock']));
    if (sums.games < game.lineUps) return;
    this.#unfinished.delete(game.seed);
    this.#whole.addSeed(sums);
    if (figures.length === sums.games) this.#contention.addSeed(figures);
    this.#seeds++;
  }

  summarize(): CellSummary {
    const { games, failedAudits, microseconds, strategies } = this.#whole;
    const { model, ...setup } = this.#setup ?? {};
    return {
      players: this.#players,
      lock: this.#lock,
      ...setup,
      seeds: this.#seeds,
      games,
      failedAudits,
      ...(microseconds !== undefined && { meanElapsedMs: microseconds / MICROSECONDS_PER_MS / games }),
      ...this.#contention.summarize(),
      ...(model === 'queue' && { theory: predict(this.#players, setup as CellSetup) }),
      strategies: [...strategies]
        .map(([name, sums]) => sums.summarize(name, this.#seeds))
        .sort((a, b) => b.winRate - a.winRate || (a.name < b.name ? -1 : 1)),
    };
  }
}
