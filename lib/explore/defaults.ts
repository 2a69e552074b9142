// Apart from the options' checks, so that the command line can list them without loading the explorer.

/** How schedules are picked. `portfolio` mixes the other four. */
export type SearchName = 'portfolio' | 'exhaustive' | 'pct' | 'pos' | 'random';

export const SEARCH_NAMES: readonly SearchName[] = ['portfolio', 'exhaustive', 'pct', 'pos', 'random'];

export const DEFAULTS = {
  search: 'portfolio',
  maxSchedules: 10_000,
  seed: 1,
  maxPreemptions: 2,
  maxKills: 0,
  maxSteps: 20_000,
  maxSpins: 1_000,
  stallTimeoutMs: 5_000,
} as const;
