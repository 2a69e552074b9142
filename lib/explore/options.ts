import { checkChoice, checkInteger, checkKeys, invalidOption } from '../errors.js';
import { decodeReplay, MAX_SPINS, MAX_STEPS, type Replay } from './replay.js';
import { MAX_THREADS } from './scenario.js';

/** How schedules are picked. `portfolio` mixes the other four. */
export type SearchName = 'portfolio' | 'exhaustive' | 'pct' | 'pos' | 'random';

/** How to search. The defaults suit a scenario of a few threads and up to a few hundred steps. */
export interface ExploreOptions {
  /** The default is `portfolio`. */
  readonly search?: SearchName | undefined;
  /** How many schedules to try at most. The default is 10,000; `Infinity` is allowed. */
  readonly maxSchedules?: number | undefined;
  /** One seed gives one search. The default is 1. */
  readonly seed?: number | undefined;
  /** The bound of the exhaustive search. The default is 2; `Infinity` is allowed. */
  readonly maxPreemptions?: number | undefined;
  /** How many threads a schedule may kill, each at any scheduling point. The default is 0. */
  readonly maxKills?: number | undefined;
  /** A schedule that needs more steps fails as `step-limit`. The default is 20,000. */
  readonly maxSteps?: number | undefined;
  /** A loop that repeats this many operations without effect is taken to wait for another thread. The default is 1,000. */
  readonly maxSpins?: number | undefined;
  /** The real time that a thread may run between scheduling points. The default is 5,000; `Infinity` is allowed. */
  readonly stallTimeoutMs?: number | undefined;
  /** Runs only the schedule of an earlier failure. */
  readonly replay?: string | undefined;
  /** Cloneable data for the scenario's `setup`. */
  readonly data?: unknown;
  /** Ends the search, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Called a few times a second with the number of schedules tried so far. */
  readonly onProgress?: ((schedules: number) => void) | undefined;
}

/** @internal The options that reach the workers, checked and with their defaults. */
export interface Settings {
  /** `unreduced` is the exhaustive search without its reductions, to test them against. */
  readonly search: SearchName | 'unreduced';
  readonly maxSchedules: number;
  readonly seed: number;
  readonly maxPreemptions: number;
  readonly maxKills: number;
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly stallTimeoutMs: number;
  readonly replay: Replay | undefined;
  readonly data: unknown;
}

/** @internal */
export const SEARCH_NAMES: readonly SearchName[] = ['portfolio', 'exhaustive', 'pct', 'pos', 'random'];

/** @internal */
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

const KEYS = [...Object.keys(DEFAULTS), 'replay', 'data', 'signal', 'onProgress'];

/** @internal */
export function resolveOptions(options: ExploreOptions): Settings {
  checkKeys('the options', options, KEYS);
  const { signal, onProgress, data } = options;
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
    throw invalidOption('signal', 'an AbortSignal', signal);
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw invalidOption('onProgress', 'a function', onProgress);
  }
  try {
    structuredClone(data);
  } catch {
    throw invalidOption('data', 'cloneable', data);
  }
  const count = (name: Exclude<keyof typeof DEFAULTS, 'search'>, min: number, max?: number): number => {
    const { [name]: value = DEFAULTS[name] } = options;
    return max === undefined && value === Number.POSITIVE_INFINITY ? value : checkInteger(name, value, min, max);
  };
  const settings = {
    search: checkChoice('search', options.search ?? DEFAULTS.search, SEARCH_NAMES),
    maxSchedules: count('maxSchedules', 1),
    seed: count('seed', 0, Number.MAX_SAFE_INTEGER),
    maxPreemptions: count('maxPreemptions', 0),
    maxKills: count('maxKills', 0, MAX_THREADS),
    maxSteps: count('maxSteps', 1, MAX_STEPS),
    maxSpins: count('maxSpins', 1, MAX_SPINS),
    stallTimeoutMs: count('stallTimeoutMs', 1),
    data,
  };
  const replay = options.replay === undefined ? undefined : decodeReplay(options.replay);
  return { ...settings, replay, ...(replay && { maxSteps: replay.maxSteps, maxSpins: replay.maxSpins }) };
}
