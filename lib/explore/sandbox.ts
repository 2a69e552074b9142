// Routes all that a scenario's code could learn of the world, or wait for, to the explorer: `Atomics`, tracked arrays,
// the clocks and the environment of `chestlock/sync`. It is installed once in each of the explorer's own workers, before
// the scenario is imported, so code that keeps `Atomics.load` in a constant gets the stand-in too.
import { createHook } from 'node:async_hooks';
import { type Interceptor, interceptAtomics, PASS_THROUGH } from '../baton/intercept.js';
import type { InputError } from '../errors.js';
import { replaceEnvironment, type Sleep, simulatedEnvironment } from '../sync/environment.js';
import { ThreadTable } from '../sync/thread-table.js';
import { interceptAnswers } from './answers.js';
import { installTracker, type Tracker, untracked } from './tracked.js';
import { asynchronous, notDeterministic } from './unfit.js';

/** Whoever is running a scenario's code: one of its threads, or the conductor in `setup` and `check`. */
export interface Host extends Omit<Interceptor, 'unwrap' | 'waitAsync'>, Tracker {
  /** How errors refer to that code. */
  readonly who: string;
  /** Virtual milliseconds since the schedule began. */
  now(): number;
  /** The sleep of a `chestlock/sync` primitive. */
  sleep(sleep: Sleep, timeoutMs: number, recheckMs: number): void;
  /** The mask of killed threads. */
  killed(): number;
  /** Told what a method of a primitive has returned. */
  answered?(method: string, value: unknown): void;
  /** Ends the search with an error that the scenario's code can't catch for good. */
  refuse(error: InputError): never;
}

/** The id in lock words of `setup` and `check`, which locks call the main thread. The scenario's threads follow. */
export const CONDUCTOR_ID = 1;
export const FIRST_THREAD_ID = 2;

/** What `Date.now()` gives when a schedule begins. */
const EPOCH_MS = Date.UTC(2020, 0);
const NANOSECONDS_PER_MS = 1e6;
/** The kinds of async resource that carry on a scenario's own work. `console.log` makes none of them. */
const CONTINUATIONS = new Set(['PROMISE', 'Timeout', 'Immediate', 'Microtask']);

let host: Host | undefined;
let startedAsyncWork = false;

/** Runs a function of the scenario. */
export function runHosted<T>(newHost: Host, body: () => T): T {
  host = newHost;
  startedAsyncWork = false;
  try {
    const result = body();
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
      (result as PromiseLike<unknown>).then(undefined, () => {});
      newHost.refuse(asynchronous(newHost.who, 'returned a promise'));
    }
    if (startedAsyncWork) newHost.refuse(asynchronous(newHost.who, 'started a promise or a timer'));
    return result;
  } finally {
    host = undefined;
    // That work will run once the search is over, and its errors must not take the place of the search's own.
    if (startedAsyncWork && process.listenerCount('uncaughtException') === 0) process.on('uncaughtException', () => {});
  }
}

/** Runs some code, from inside a function of the scenario, as if no explorer were there. */
export function runUnhosted<T>(body: () => T): T {
  const suspended = host;
  host = undefined;
  try {
    return body();
  } finally {
    host = suspended;
  }
}

export function installSandbox(): void {
  const hosted = (): Host => host as Host;
  interceptAtomics({
    locate: (view) => (host ? host.locate(view) : PASS_THROUGH),
    unwrap: untracked,
    access: (access, native, target, a, b) => hosted().access(access, native, target, a, b),
    wait: (target, expected, timeoutMs) => hosted().wait(target, expected, timeoutMs),
    waitAsync: () => hosted().refuse(asynchronous(hosted().who, 'called Atomics.waitAsync')),
    notify: (target, count) => hosted().notify(target, count),
  });
  installTracker({
    read: (view, index) => (host ? host.read(view, index) : (view[index] as number)),
    write(view, index, value) {
      if (host) host.write(view, index, value);
      else view[index] = value;
    },
  });
  replaceEnvironment({
    ...simulatedEnvironment(CONDUCTOR_ID),
    thread: CONDUCTOR_ID,
    now: () => host?.now() ?? 0,
    pause() {},
    sleep: (sleep, timeoutMs, recheckMs) => hosted().sleep(sleep, timeoutMs, recheckMs),
    hasEnded: (id) => id >= FIRST_THREAD_ID && (((host?.killed() ?? 0) >> (id - FIRST_THREAD_ID)) & 1) === 1,
  });
  interceptAnswers((method, value) => host?.answered?.(method, value));
  replaceClocks();
  const { random } = Math;
  Math.random = () => {
    const cause = `${host?.who} called Math.random(); if its value doesn't matter, set Math.random = () => 0.5 in the module`;
    return host ? host.refuse(notDeterministic(cause)) : random();
  };
  createHook({
    init(_id, type) {
      startedAsyncWork ||= CONTINUATIONS.has(type);
    },
  }).enable();
}

/** A new thread table for the locks of a scenario with so many threads. */
export function createThreadTable(threads: number): SharedArrayBuffer {
  return ThreadTable.simulated(FIRST_THREAD_ID + threads - 1).words.buffer;
}

/** Gives this worker its identity with `chestlock/sync`. */
export function assumeIdentity(id: number, threadTable: SharedArrayBuffer): void {
  replaceEnvironment({ thread: id, threads: new ThreadTable(threadTable) });
}

function replaceClocks(): void {
  const realNow = performance.now.bind(performance);
  const realDate = Date.now;
  const realNanoseconds = process.hrtime.bigint;
  performance.now = () => (host ? host.now() : realNow());
  Date.now = () => (host ? EPOCH_MS + Math.floor(host.now()) : realDate());
  const bigint = (): bigint => (host ? BigInt(Math.round(host.now() * NANOSECONDS_PER_MS)) : realNanoseconds());
  const hrtime = ([seconds, nanoseconds]: [number, number] = [0, 0]): [number, number] => {
    const since = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
    return [Number(since / 1_000_000_000n), Number(since % 1_000_000_000n)];
  };
  process.hrtime = Object.assign(hrtime, { bigint });
}
