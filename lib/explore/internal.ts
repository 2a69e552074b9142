// What the other parts may use of the explorer, beyond its public names.

export { loadDefaultExport } from '../threads/index.js';
export { installSandbox } from './agents/sandbox.js';
export { decodeReplay } from './analysis/replay.js';
export { DEFAULTS, SEARCH_NAMES } from './defaults.js';
export { WorkerGroup } from './drivers/worker-group.js';
export { WorkerService } from './drivers/worker-service.js';
export { installInstrumentation } from './instrument/install.js';
export { observation } from './instrument/observer.js';
export { isTracked, tracked as trackedView } from './instrument/tracked.js';
export { resolveOptions } from './options.js';
export { formatFailure, formatPass, TITLES as FAILURE_TITLES } from './report/summary.js';
export type * from './stepping/snapshot.js';
export { Stepper } from './stepping/stepper.js';
