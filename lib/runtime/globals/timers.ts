// Every way to ask for a later callback gives a task of the agent's event loop, or a microtask whose error the agent hears.
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { promisify } from 'node:util';
import { REPAIR } from '../event-loop/microtasks.js';
import { type Agent, running } from './agent.js';
import type { Patches } from './patches.js';
import { type Callback, Immediate, Timeout } from './timer-handles.js';

interface TimerOptions {
  readonly signal?: AbortSignal;
  readonly ref?: boolean;
}

export function replaceTimers(patches: Patches): void {
  replacePromiseForms(patches);
  for (const owner of [globalThis, timers]) {
    const setTimeout = patches.method(owner, 'setTimeout', timerMaker(false));
    patches.method(owner, 'setInterval', timerMaker(true));
    const setImmediate = patches.method(
      owner,
      'setImmediate',
      (agent, _real, callback: Callback, ...given: unknown[]) => new Immediate(agent, callback, given),
    );
    Object.defineProperty(setTimeout ?? {}, promisify.custom, { value: timerPromises.setTimeout });
    Object.defineProperty(setImmediate ?? {}, promisify.custom, { value: timerPromises.setImmediate });
    for (const name of ['clearTimeout', 'clearInterval']) {
      patches.method(
        owner,
        name,
        (agent, real, value: unknown) => void (Timeout.find(agent, value)?.close() ?? real(value)),
      );
    }
    patches.method(owner, 'clearImmediate', (_agent, real, value: unknown) =>
      value instanceof Immediate ? void value.close() : real(value),
    );
  }
  patches.method(AbortSignal, 'timeout', (agent, real, delayMs: number) => {
    if (!(Number.isInteger(delayMs) && delayMs >= 0)) return real(delayMs);
    const controller = new AbortController();
    const abort = (): void =>
      controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    new Timeout(agent, abort, delayMs, [], false).unref();
    return controller.signal;
  });
  catchUncaught(patches);
}

function timerMaker(repeats: boolean) {
  return (agent: Agent, _real: unknown, callback: Callback, delay?: unknown, ...given: unknown[]): Timeout =>
    new Timeout(agent, callback, delay, given, repeats);
}

function replacePromiseForms(patches: Patches): void {
  const sleep = (agent: Agent, delay: unknown, value: unknown, options?: TimerOptions): Promise<unknown> =>
    settleBy((resolve) => new Timeout(agent, resolve, delay, [value], false), options);
  const turn = (agent: Agent, value?: unknown, options?: TimerOptions): Promise<unknown> =>
    settleBy((resolve) => new Immediate(agent, resolve, [value]), options);
  patches.method(timerPromises, 'setTimeout', (agent, _real, delay: unknown, value: unknown, options?: TimerOptions) =>
    sleep(agent, delay, value, options),
  );
  patches.method(timerPromises, 'setImmediate', (agent, _real, value: unknown, options?: TimerOptions) =>
    turn(agent, value, options),
  );
  patches.method(timerPromises, 'setInterval', (agent, _real, delay: unknown, value: unknown, options?: TimerOptions) =>
    intervalOf(agent, delay, value, options),
  );
  patches.method(timerPromises.scheduler, 'wait', (agent, _real, delay: unknown, options?: TimerOptions) =>
    sleep(agent, delay, undefined, options),
  );
  patches.method(timerPromises.scheduler, 'yield', (agent) => turn(agent));
}

function abortError({ reason }: AbortSignal): Error {
  return Object.assign(new Error('The operation was aborted', { cause: reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });
}

function settleBy(
  start: (resolve: Callback) => Timeout | Immediate,
  { signal, ref }: TimerOptions = {},
): Promise<unknown> {
  if (signal?.aborted) return Promise.reject(abortError(signal));
  let onAbort = (): void => {};
  const settled = new Promise((resolve, reject) => {
    const handle = start(resolve);
    if (ref === false) handle.unref();
    onAbort = () => {
      handle.close();
      reject(abortError(signal as AbortSignal));
    };
  });
  signal?.addEventListener('abort', onAbort);
  return signal ? settled.finally(() => signal.removeEventListener('abort', onAbort)) : settled;
}

/** Rounds that pass while the consumer is busy are yielded afterwards, as in Node. */
async function* intervalOf(
  agent: Agent,
  delay: unknown,
  value: unknown,
  { signal, ref }: TimerOptions = {},
): AsyncGenerator {
  let owed = 0;
  let wake = (): void => {};
  const onRound = (): void => {
    owed++;
    wake();
  };
  const interval = new Timeout(agent, onRound, delay, [], true);
  if (ref === false) interval.unref();
  const onAbort = (): void => {
    interval.close();
    wake();
  };
  signal?.addEventListener('abort', onAbort);
  try {
    while (!signal?.aborted) {
      if (owed === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    interval.close();
    signal?.removeEventListener('abort', onAbort);
  }
}

/** Gives the agent the errors that would end a real thread, and keeps them from the process's own listeners. */
function catchUncaught(patches: Patches): void {
  const guarded = (
    agent: Agent,
    real: (callback: Callback) => unknown,
    callback: Callback,
    ...given: unknown[]
  ): unknown => {
    if (typeof callback !== 'function') return real(callback);
    running.onCallbackRequest?.();
    return real(() => {
      try {
        // Once the agent has been stopped from outside, its endless chain of callbacks must end.
        if (running.agent === agent) callback(...given);
      } catch (thrown) {
        agent.uncaught(thrown);
      }
    });
  };
  patches.method(process, 'nextTick', guarded);
  patches.method(globalThis, 'queueMicrotask', guarded);
  // Also over a test's spy, which would let the errors through.
  patches.wrap(process, 'emit', (agent, real, event: string, ...given: unknown[]) => {
    if (event === 'uncaughtException' || event === 'unhandledRejection') {
      if (given[0] !== REPAIR) agent.uncaught(given[0]);
      return true;
    }
    return event === 'uncaughtExceptionMonitor' || event === 'rejectionHandled' || real(event, ...given);
  });
}
