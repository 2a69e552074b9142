import { ChestlockError } from '../errors.js';
import { lockUrl, type ModuleLocation, moduleUrl } from '../threads/index.js';
import { searchInCaller } from './drivers/in-caller.js';
import { WorkerGroup } from './drivers/worker-group.js';
import { type ExploreOptions, resolveOptions } from './options.js';
import type { Failed, Failure, Outcome, Passed } from './outcome.js';
import { formatFailure } from './report/summary.js';
import type { ScenarioFunction, Source } from './scenario/scenario.js';

/**
 * Runs a scenario under many schedules, until one fails or the search is over. A module's threads run on workers. A
 * function is one event loop, and runs in this thread, where closures and mocks work. A bug is an outcome; it rejects,
 * with an `InputError`, only if the scenario can't be searched.
 *
 * @example
 * const outcome = await explore('lost-update.js', { maxPreemptions: 3 });
 * if (outcome.status === 'failed') console.log(outcome.failure.trace);
 */
export async function explore(
  scenario: ModuleLocation | ScenarioFunction<never>,
  options: ExploreOptions = {},
): Promise<Outcome> {
  if (typeof scenario !== 'function') return exploreModule('scenario', scenario, options);
  return searchInCaller(scenario as ScenarioFunction, resolveOptions(options), options);
}

/**
 * Searches three threads that share the lock of a `defineLock` module, for broken exclusion and lost wake-ups.
 *
 * @example
 * const { status } = await exploreLock('my-lock.js', { search: 'exhaustive' });
 */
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
    const { replay } = outcome.failure;
    const again = replay === '' ? '' : `\n\nRun this schedule again with the option { replay: '${replay}' }`;
    super('ERR_SCENARIO_FAILED', `${formatFailure(outcome)}${again}\n`);
    // Not enumerable, or test runners would print the trace a second time.
    Object.defineProperty(this, 'failure', { value: outcome.failure });
  }
}

/**
 * `explore` for tests: a bug rejects with a `ScenarioError` that shows the schedule.
 *
 * @example
 * await assertScenario(async () => {
 *   let gold = 0;
 *   const add = async () => {
 *     const seen = gold;
 *     await anyTime('save');
 *     gold = seen + 1;
 *   };
 *   await Promise.all([add(), add()]);
 *   if (gold !== 2) throw new Error('a coin was lost');
 * });
 */
export async function assertScenario(
  scenario: ModuleLocation | ScenarioFunction<never>,
  options: ExploreOptions = {},
): Promise<Passed> {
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
  const href = role === 'lock' ? lockUrl(location) : moduleUrl(role, location);
  const workers = new WorkerGroup({ role, href }, options);
  try {
    return await workers.search(settings);
  } finally {
    await workers.close();
  }
}
