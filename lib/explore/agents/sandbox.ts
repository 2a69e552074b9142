// Routes all that a scenario's code could learn of the world, or wait for, to the agent that runs it: `Atomics`, the
// globals, and the environment of `chestlock/sync`. A worker installs it once, before the scenario is imported, so code
// that keeps `Atomics.load` in a constant gets the stand-in too.
import { interceptAtomics, PASS_THROUGH, type Patches, replaceGlobals, running } from '../../runtime/internal.js';
import { replaceEnvironment, type Sleep, simulatedEnvironment, ThreadTable } from '../../sync/internal.js';
import { unobserved } from '../instrument/observer.js';
import { PROBE_LISTENER } from '../scenario/probes.js';
import { interceptAnswers } from './answers.js';
import type { ScenarioAgent } from './scenario-agent.js';

/** The id in lock words of `setup` and `check`, which locks call the main thread. The scenario's threads follow. */
export const EXECUTOR_ID = 1;
export const FIRST_THREAD_ID = 2;

const current = (): ScenarioAgent | undefined => running.agent as ScenarioAgent | undefined;
const agent = (): ScenarioAgent => running.agent as ScenarioAgent;

/** The usual recheck happens only after a kill. One that a sleep asks for, such as a lease's end, is relied on. */
const limitOf = ({ recheckMs }: Sleep, timeoutMs: number): number => Math.min(timeoutMs, recheckMs ?? timeoutMs);

/** Returns the function that puts everything back. `replaceMore` may add patches. */
export function installSandbox(replaceMore?: (patches: Patches) => void): () => void {
  return replaceGlobals((patches) => {
    patches.onRestore(
      interceptAtomics({
        locate: (view) => current()?.locate(view) ?? PASS_THROUGH,
        access: (access, native, target, a, b) => agent().access(access, native, target, a, b),
        wait: (target, expected, timeoutMs) => agent().wait(target, expected, timeoutMs),
        waitAsync: (target, expected, timeoutMs) => agent().waitAsync(target, expected, timeoutMs),
        notify: (target, count) => agent().notify(target, count),
      }),
    );
    patches.onRestore(
      replaceEnvironment({
        ...simulatedEnvironment(EXECUTOR_ID),
        now: () => current()?.readClock() ?? 0,
        pause() {},
        sleep: (sleep, timeoutMs, recheckMs) => agent().sleep(sleep, limitOf(sleep, timeoutMs), recheckMs),
        sleepAsync: (sleep, timeoutMs, recheckMs, wake) =>
          agent().sleepAsync(sleep, limitOf(sleep, timeoutMs), recheckMs, wake),
        startTimer: (timeoutMs, recheckMs, wake) => agent().startTimer(timeoutMs, recheckMs, wake),
        nextTurn: (wake) => agent().nextTurn(wake),
        hasEnded: (id) => id >= FIRST_THREAD_ID && (((current()?.killed() ?? 0) >> (id - FIRST_THREAD_ID)) & 1) === 1,
        copyOptimistically: (bytes) => unobserved(() => new Uint8Array(bytes)),
      }),
    );
    patches.set(globalThis, PROBE_LISTENER, current);
    interceptAnswers(patches);
    replaceMore?.(patches);
  });
}

/** A new thread table for locks whose threads have ids up to `lastId`. */
export function createThreadTable(lastId: number): SharedArrayBuffer {
  return ThreadTable.simulated(lastId).words.buffer;
}

/** Gives this thread its identity with `chestlock/sync`. */
export function assumeIdentity(id: number, threadTable: SharedArrayBuffer): void {
  replaceEnvironment({ thread: id, threads: new ThreadTable(threadTable) });
}
