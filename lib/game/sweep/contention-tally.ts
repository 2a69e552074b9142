// The sums of a cell's contention figures. They are whole numbers, so the order in which games are added has no effect.
import { type ContentionFigures, MEASURES, type Measure } from './contention.js';
import { type Interval, meanInterval } from './intervals.js';

/** Figures are summed in units of its inverse. */
const SCALE = 1e15;
const SHARES: readonly Measure[] = ['utilisation', 'fairness'];

/** What is averaged for a rate is the time of one move. A mean of the rates of short games would be too high. */
const toAveraged = (measure: Measure, value: number): number => (measure === 'movesPerSecond' ? 1 / value : value);
/** Takes off what the rounding of the sums added. */
const tidy = (value: number): number => Number(value.toPrecision(8));

/** The means over a cell's seeds, each with its 95% interval if there are two seeds or more. */
export type ContentionMeans = ContentionFigures & { readonly [Name in Measure as `${Name}Interval`]?: Interval };

export class ContentionTally {
  readonly #sums = new Map<Measure, { seeds: number; total: bigint; squares: bigint }>();
  /** In how many games each lock was the busiest. */
  readonly #busiest = new Map<string, number>();

  /** Adds the games of one seed. A figure counts if all of them have it. */
  addSeed(games: readonly ContentionFigures[]): void {
    for (const measure of MEASURES) {
      const values = games.flatMap((game) => game[measure] ?? []).map((value) => toAveraged(measure, value));
      if (values.length < games.length) continue;
      const mean = values.reduce((sum, value) => sum + BigInt(Math.round(value * SCALE)), 0n) / BigInt(values.length);
      const { seeds = 0, total = 0n, squares = 0n } = this.#sums.get(measure) ?? {};
      this.#sums.set(measure, { seeds: seeds + 1, total: total + mean, squares: squares + mean * mean });
    }
    for (const { busiestLock } of games) {
      if (busiestLock !== undefined) this.#busiest.set(busiestLock, (this.#busiest.get(busiestLock) ?? 0) + 1);
    }
  }

  summarize(): ContentionMeans {
    const means: Record<string, number | string | Interval> = {};
    for (const measure of MEASURES) {
      const sums = this.#sums.get(measure);
      if (sums === undefined) continue;
      const { seeds, total, squares } = sums;
      const average = Number(total) / seeds / SCALE;
      const mean = tidy(toAveraged(measure, average));
      means[measure] = mean;
      if (seeds === 1) continue;
      const variance = Number(BigInt(seeds) * squares - total * total) / (seeds * (seeds - 1)) / SCALE ** 2;
      // To first order, an inverse has the same relative error.
      const [low, high] = meanInterval(mean, variance === 0 ? 0 : variance * (mean / average) ** 2, seeds);
      means[`${measure}Interval`] = [Math.max(0, low), SHARES.includes(measure) ? Math.min(1, high) : high];
    }
    const [busiest] = [...this.#busiest].sort(([a, aGames], [b, bGames]) => bGames - aGames || (a < b ? -1 : 1));
    return busiest === undefined ? means : { ...means, busiestLock: busiest[0] };
  }
}
