import { checkChoice, checkFlag, checkInteger, checkKeys, InputError, invalidOption } from '../errors.js';
import { decodeReplay, MAX_SPINS, MAX_STEPS, type Replay } from './analysis/replay.js';
import { DEFAULTS, SEARCH_NAMES, type SearchName } from './defaults.js';
import { type ExecutionSettings, PlainSteps } from './execution/execution.js';
import { isListOfText, MAX_THREADS } from './scenario/scenario.js';
import type { InternalSearchName } from './searches/searches.js';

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
  /**
   * Runs one schedule. Each entry names the thread that does its next operation, and may go on with a colon and one of
   * its tasks, as in `ada:save`. After the last entry no thread is preempted.
   */
  readonly steps?: readonly string[] | undefined;
  /** Doesn't report a data race, but lets threads switch at the accesses that are in one. The default is false. */
  readonly allowRaces?: boolean | undefined;
  /** Labels that some schedule must pass to `reach`, besides those of a module's own `mustReach`. */
  readonly mustReach?: readonly string[] | undefined;
  /** Cloneable data for the scenario's `setup`, or for a function scenario itself. */
  readonly data?: unknown;
  /** Ends the search, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Called a few times a second with the number of schedules tried so far. */
  readonly onProgress?: ((schedules: number) => void) | undefined;
}

/** @internal The options that reach the workers, checked and with their defaults. */
export interface Settings {
  readonly search: SearchName | InternalSearchName;
  readonly maxSchedules: number;
  readonly seed: number;
  readonly maxPreemptions: number;
  readonly maxKills: number;
  readonly maxSteps: number;
  readonly maxSpins: number;
  readonly stallTimeoutMs: number;
  readonly replay: Replay | undefined;
  readonly steps: readonly string[] | undefined;
  /** Whether the schedule stops where `steps` does. */
  readonly pauses?: boolean;
  /** Whether the schedule goes on from `steps` to a failure, if one can be found. */
  readonly seeksFailure?: boolean;
  readonly allowRaces: boolean;
  readonly mustReach: readonly string[];
  readonly data: unknown;
}

const KEYS = [...Object.keys(DEFAULTS), 'replay', 'steps', 'allowRaces', 'mustReach', 'data', 'signal', 'onProgress'];

/** @internal */
export function resolveOptions(options: ExploreOptions): Settings {
  checkKeys('the options', options, KEYS);
  const { signal, onProgress, data, steps, allowRaces = false, mustReach = [] } = options;
  checkFlag('allowRaces', allowRaces);
  if (!isListOfText(mustReach)) throw invalidOption('mustReach', 'an array of labels', mustReach);
  if (steps !== undefined && !isListOfText(steps)) throw invalidOption('steps', "an array of threads' names", steps);
  if (steps !== undefined && options.replay !== undefined) {
    throw new InputError('ERR_INVALID_OPTION', 'give steps or replay, not both');
  }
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
    steps,
    allowRaces,
    mustReach,
    data,
  };
  const replay = options.replay === undefined ? undefined : decodeReplay(options.replay);
  return { ...settings, replay, ...(replay && { maxSteps: replay.maxSteps, maxSpins: replay.maxSpins }) };
}

/** @internal `mustReach` is the scenario's own. */
export function executionSettingsOf(settings: Settings, mustReach: readonly string[] = []): ExecutionSettings {
  const { maxSteps, maxSpins, maxKills, steps, replay, pauses = false } = settings;
  const { plainSteps, allowRaces } = replay ?? {
    plainSteps: maxKills > 0 ? PlainSteps.writes : PlainSteps.racy,
    allowRaces: settings.allowRaces,
  };
  const labels = [...new Set([...mustReach, ...settings.mustReach])];
  return { maxSteps, maxSpins, maxKills, plainSteps, allowRaces, mustReach: labels, steps, pauses };
}
