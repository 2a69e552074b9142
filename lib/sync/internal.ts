// What the other parts may use of the locks, beyond their public names.
export { LINE_WORDS } from './core/arena.js';
export { environment, replaceEnvironment, type Sleep, simulatedEnvironment } from './core/environment.js';
export type { Handle } from './core/handle.js';
export { homeThreads, homeWords, threadOf } from './core/home.js';
export { OWNER } from './core/mutex-words.js';
export { BACKENDS, POLICIES } from './core/raw-mutex.js';
export { ThreadTable } from './core/thread-table.js';
export { currentThread, hasEnded, markEnded } from './core/threads.js';
export { forgetTasks, mayHaveTasks } from './core/wait.js';
export { inspectPrimitive } from './diagnostics/inspect.js';
export { checkLockDefinition, lockWords } from './primitives/define-lock.js';
export { Lock } from './primitives/lock.js';
export { LockTable, type LockTableHandle, TABLE_FAST_PATH } from './primitives/lock-table.js';
export { Recording } from './profiler/memory.js';
export { asOneWait, Probe } from './profiler/probe.js';
export {
  type ProfileTicket,
  type ProgramProfile,
  startReplaceableProfile,
  stopReplaceableProfile,
} from './profiler/profiler.js';
export { readProfile } from './profiler/reader.js';
export { countProfile, isHomeProfiled, recordInto, recordNowhere } from './profiler/switch.js';
export { WaitWatch } from './profiler/wait.js';
