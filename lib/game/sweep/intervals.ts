// 95% confidence intervals.

/** The lower end and the upper. */
export type Interval = readonly [low: number, high: number];

/** The 97.5th percentile of the normal distribution. */
const Z = 1.959964;
/** That of Student's t for 1 to 4 degrees of freedom, where the series is too rough. */
const FIRST_T = [12.7062, 4.3027, 3.1824, 2.7764];

/** From 5 degrees of freedom on, the Cornish-Fisher series is within 0.1%. */
function studentT(freedom: number): number {
  const first = (Z ** 3 + Z) / 4;
  const second = (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96;
  const third = (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384;
  return FIRST_T[freedom - 1] ?? Z + (first + (second + third / freedom) / freedom) / freedom;
}

/**
 * Wilson's score interval for the mean of independent trials. A trial may be any share from 0 to 1: that never varies
 * more than all-or-nothing does, so the interval then errs on the wide side.
 */
export function wilsonInterval(rate: number, trials: number): Interval {
  const weight = (Z * Z) / trials;
  const centre = (rate + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * rate * (1 - rate) + (weight * weight) / 4) / (1 + weight);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

/** Student's interval for the mean of at least two independent samples, from their unbiased variance. */
export function meanInterval(mean: number, variance: number, samples: number): Interval {
  const margin = studentT(samples - 1) * Math.sqrt(variance / samples);
  return [mean - margin, mean + margin];
}
