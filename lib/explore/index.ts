// chestlock/explore: finds, shrinks and replays the interleavings that break code on worker threads.
export { ChestlockError, InputError } from '../errors.js';
export { assertScenario, explore, exploreLock, ScenarioError } from './explore.js';
export type { ExploreOptions, SearchName } from './options.js';
export type { Bound, Failed, Failure, FailureKind, Outcome, Passed } from './outcome.js';
export { defineScenario, type Scenario, type ScheduleEnd } from './scenario.js';
export { type TypedArray, tracked } from './tracked.js';
