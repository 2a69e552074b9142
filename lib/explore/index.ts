// chestlock/explore: finds, shrinks and replays the interleavings that break threaded and async code.
export { ChestlockError, InputError } from '../errors.js';
export type { SearchName } from './defaults.js';
export { assertScenario, explore, exploreLock, ScenarioError } from './explore.js';
export { type TypedArray, tracked } from './instrument/tracked.js';
export type { ExploreOptions } from './options.js';
export type { Bound, Failed, Failure, FailureKind, Outcome, Passed, Step } from './outcome.js';
export { anyTime, reach } from './scenario/probes.js';
export { defineScenario, type Scenario, type ScenarioFunction, type ScheduleEnd } from './scenario/scenario.js';
