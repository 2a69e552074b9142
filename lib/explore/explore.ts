import { ChestlockError } from '../errors.js';
import { type ModuleLocation, moduleUrl } from '../threads/load-module.js';
import { Crew } from './crew.js';
import { type ExploreOptions, resolveOptions } from './options.js';
import type { Failed, Failure, Outcome, Passed } from './outcome.js';
import { formatFailure } from './report/summary.js';
import type { Source } from './scenario.js';

/**
 * Runs a scenario module's threads under many schedules, until one fails or the search is over. A bug is an outcome;
 * it rejects, with an `InputError`, only if the scenario can't be searched.
 */
export function explore(scenario: ModuleLocation, options: ExploreOptions = {}): Promise<Outcome> {
  return exploreModule('scenario', scenario, options);
}

/** Searches three threads that share the lock of a `defineLock` module, for broken exclusion and lost wake-ups. */
export function exploreLock(lock: ModuleLocation, options: ExploreOptions = {}): Promise<Outcome> {
  return exploreModule('lock', lock, options);
}

/** What `assertScenario` throws. Its message has the trace and the replay string. */
export class ScenarioError extends ChestlockError {
  override name = 'ScenarioError';
  /** The schedule that failed, as `explore` gives it. */
  declare readonly failure: Failure;

  /** @internal */
  constructor(outcome: Failed) {
    const replay = `Run this schedule again with the option { replay: '${outcome.failure.replay}' }`;
    super('ERR_SCENARIO_FAILED', `${formatFailure(outcome)}\n\n${replay}\n`);
    // Not enumerable, or test runners would print the trace a second time.
    Object.defineProperty(this, 'failure', { value: outcome.failure });
  }
}

/** `explore` for tests: a bug rejects with a `ScenarioError` that shows the schedule. */
export async function assertScenario(scenario: ModuleLocation, options: ExploreOptions = {}): Promise<Passed> {
  const outcome = await explore(scenario, options);
  if (outcome.status === 'failed') throw new ScenarioError(outcome);
  return outcome;
}

async function exploreModule(
  role: Source['role'],
  location: ModuleLocation,
  options: ExploreOptions,
): Promise<Outcome> {
  const settings = resolveOptions(options);
  options.signal?.throwIfAborted();
  const crew = new Crew({ role, href: moduleUrl(role, location) }, options);
  try {
    return await crew.search(settings);
  } finally {
    await crew.dismiss();
  }
}
