// Promise jobs and `nextTick` callbacks are no choice, so Node's own queues keep them, in Node's own order.

/** What Node calls between two timers. No public function runs both queues without letting other tasks in. */
const { _tickCallback: runQueues } = process as unknown as { _tickCallback(): void };
const { queueMicrotask } = globalThis;

/**
 * Runs ticks and microtasks until none is left, and reports unhandled rejections. V8 doesn't nest that, so the caller
 * must have been called by the real event loop, not by a promise.
 */
export function drainMicrotasks(): void {
  runQueues();
}

/** What `repairAsyncStack` throws. */
export const REPAIR = new Error('chestlock is clearing the async context of an ended callback');

/**
 * When a tick throws, or a microtask is terminated, its entry stays on Node's stack of async contexts, and Node aborts
 * on finding it. Only an uncaught exception that is handled clears that stack. The caller must handle `REPAIR`.
 *
 * What is still queued runs too, and may throw or never end. So `callBriefly` must terminate work that takes long, and
 * throw. Each try that fails leaves less: no tick can be added, and a termination empties the microtask queue.
 */
export function repairAsyncStack(callBriefly: (work: () => void) => void): void {
  // While this is set, `nextTick` does nothing, also for code that kept the real function.
  const flags = process as unknown as { _exiting: boolean };
  const wasExiting = flags._exiting;
  flags._exiting = true;
  for (let isRepaired = false; !isRepaired; ) {
    try {
      callBriefly(throwInMicrotask);
      isRepaired = true;
    } catch {
      // It has left another entry on the stack.
    }
  }
  flags._exiting = wasExiting;
}

function throwInMicrotask(): void {
  queueMicrotask(() => {
    throw REPAIR;
  });
  runQueues();
}
