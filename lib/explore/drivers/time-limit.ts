// Stops a function scenario that never ends, in the very thread that runs it, and leaves that thread as it was. A
// script's timeout is the one way to do so, but it skips every `finally`, and may land anywhere in Node's own code.
import { promiseHooks } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { toErrorData } from '../../errors.js';
import { repairAsyncStack, running } from '../../runtime/internal.js';

const LONGEST_TIMEOUT_MS = 2 ** 32 - 1;
/** The time from the limit to the timeout, in which late work must reach a safe place, and again to a second timeout. */
const GRACE_MS = 500;
const REPAIR_MS = 50;
const RESOURCES_PER_LOOK = 256;

/** Taken now, so that they are neither a test's fakes nor the virtual ones. */
const { nextTick } = process;
const { queueMicrotask } = globalThis;
const realNow = performance.now.bind(performance);

let timed: { readonly script: Script; readonly context: { work?: () => void } } | undefined;

function callWithTimeout(timeoutMs: number, work: () => void): void {
  timed ??= { script: new Script('work()'), context: createContext({}) };
  timed.context.work = work;
  try {
    timed.script.runInContext(timed.context, {
      timeout: Math.min(timeoutMs, LONGEST_TIMEOUT_MS),
      displayErrors: false,
    });
  } finally {
    delete timed.context.work;
  }
}

export function isTimeout(thrown: unknown): boolean {
  return toErrorData(thrown).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}

/**
 * Once the limit has passed, holds the work up at its next promise, tick, microtask or timer until the timeout comes.
 * Node swallows a timeout that lands in its handling of a rejection, and one in an async hook keeps new hooks from
 * working. It returns the function that ends the watch.
 */
function parkWhenLate(limitMs: number): () => void {
  const deadlineMs = realNow() + limitMs;
  let resources = 0;
  let isLate = false;
  let removeHook: (() => void) | undefined;
  const park = (): void => {
    while (isLate);
  };
  running.onCallbackRequest = park;
  running.onResource = () => {
    if (++resources % RESOURCES_PER_LOOK !== 0 || isLate || realNow() < deadlineMs) return;
    nextTick(park);
    queueMicrotask(park);
    removeHook = promiseHooks.onInit(park) as () => void;
    isLate = true;
  };
  return () => {
    running.onResource = running.onCallbackRequest = undefined;
    isLate = false;
    removeHook?.();
  };
}

/** Runs `work`, or throws soon after `limitMs` what `isTimeout` knows. Then `recoverThread` must follow. */
export function callWithin(limitMs: number, work: () => void): void {
  // Reading a stack changes these for a moment.
  const { prepareStackTrace, stackTraceLimit } = Error;
  const endWatch = parkWhenLate(limitMs);
  try {
    callWithTimeout(limitMs + 2 * GRACE_MS, () => callWithTimeout(limitMs + GRACE_MS, work));
  } catch (thrown) {
    if (isTimeout(thrown)) Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    throw thrown;
  } finally {
    endWatch();
  }
}

/** Clears what work that was cut short has left in Node's queues. An agent that ignores errors must be running. */
export function recoverThread(): void {
  repairAsyncStack((repair) => callWithin(REPAIR_MS, repair));
}
