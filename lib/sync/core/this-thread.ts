// What belongs to the thread, whichever copy of the library runs in it, and in whichever realm. An application can
// install two copies, and jest loads one in a new realm for each test file.
const { getEnvironmentData, setEnvironmentData } = process.getBuiltinModule('node:worker_threads');

/** Node's own `process`. jest gives each test file a copy, which gets no events and whose clock may be faked. */
export const realProcess: NodeJS.Process = process.getBuiltinModule('node:vm').runInThisContext('process');

/** A worker inherits a clone of this object, and so none of its values, since their keys are symbols. */
const STORE_KEY = 'chestlock/sync thread store';
const store = (getEnvironmentData(STORE_KEY) ?? {}) as Record<symbol, unknown>;
setEnvironmentData(STORE_KEY, store);

/** This thread's one value called `name`. Other versions of the library share it, so a new shape needs a new name. */
export function perThread<T>(name: string, create: () => T): T {
  const key = Symbol.for(name);
  store[key] ??= create();
  return store[key] as T;
}
