// Searches a function scenario in the thread that asked. Schedules run in short batches, each within one callback of the
// real event loop. So no other code ever runs while the globals are replaced, and the caller's timers still get turns.
import { format } from 'node:util';
import { fromErrorData, invalidOption, toErrorData } from '../../errors.js';
import { MemoryMap, type Patches, running } from '../../runtime/internal.js';
import { currentThread, forgetTasks } from '../../sync/internal.js';
import { Mail } from '../agents/mail.js';
import { assumeIdentity, createThreadTable, installSandbox } from '../agents/sandbox.js';
import { ScenarioThread } from '../agents/scenario-thread.js';
import { allocateExecution, Execution, Run } from '../execution/execution.js';
import { type ExploreOptions, executionSettingsOf, type Settings } from '../options.js';
import type { Outcome } from '../outcome.js';
import { stalled } from '../scenario/refusals.js';
import type { ScenarioFunction } from '../scenario/scenario.js';
import { packState } from '../scenario/state.js';
import { Executor, ThreadRefused } from './executor.js';
import { findFakeClock, refuseFakeClock, watchForFakes } from './fake-timers.js';
import { outcomeOf } from './outcome-of.js';
import { runSearch } from './run-search.js';
import { STALL_ADVICE } from './stall-detector.js';
import { callWithin, isTimeout, recoverThread } from './time-limit.js';

/** What a function scenario's one thread is called. */
const NAME = 'main';
const BATCH_MS = 50;
const CONSOLE_METHODS = ['log', 'info', 'debug', 'warn', 'error', 'trace'] as const;

/** Taken now, so that neither a test's fake timers nor the virtual ones hold the search up. */
const { setImmediate } = globalThis;
const realNow = performance.now.bind(performance);

export async function searchInCaller(
  scenario: ScenarioFunction,
  settings: Settings,
  { signal, onProgress }: ExploreOptions,
): Promise<Outcome> {
  if (settings.maxKills > 0)
    throw invalidOption('maxKills', '0 for a function, which has no thread to kill', settings.maxKills);
  const execution = new Execution(allocateExecution([NAME], executionSettingsOf(settings)));
  // Locks that the function closes over have this thread's real id in their words.
  const identity = currentThread();
  const threadTable = createThreadTable(identity);
  const packed = packState(undefined, threadTable);
  const memory = new MemoryMap(packed.buffers);
  const { data } = settings;
  const body = (): unknown => scenario(typeof data === 'object' ? structuredClone(data) : data);
  const thread = new ScenarioThread(execution, {
    thread: 0,
    body,
    memory,
    mail: new Mail(execution, memory),
    isInCaller: true,
  });
  const executor = new Executor(execution, { buffers: packed.buffers, resume: () => void thread.runSchedule() });

  const runs = runSearch(execution, settings);
  let next = runs.next();
  const runBatch = (): void => {
    assumeIdentity(identity, threadTable);
    const refuseFakes = watchForFakes();
    for (const endMs = realNow() + BATCH_MS; !next.done && realNow() < endMs && !signal?.aborted; ) {
      const finding = executor.run(next.value);
      refuseFakes();
      next = runs.next(finding);
    }
  };
  try {
    while (!next.done) {
      signal?.throwIfAborted();
      await inSandbox(runBatch, thread, settings.stallTimeoutMs);
      onProgress?.(execution.read(Run.searched));
    }
  } catch (thrown) {
    throw thrown instanceof ThreadRefused ? fromErrorData(thread.notes.refusal ?? toErrorData(thrown)) : thrown;
  }
  return outcomeOf({ result: next.value, execution, packed, notes: [thread.notes] }, settings);
}

/** Runs `work` in a callback of its own, with the globals replaced, and afterwards prints what the scenario printed. */
function inSandbox(work: () => void, thread: ScenarioThread, stallTimeoutMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    setImmediate(() => {
      const output: (() => void)[] = [];
      const fakeClock = findFakeClock();
      const restore = installSandbox((patches) => {
        guardCaller(patches, output);
        refuseFakeClock(patches, fakeClock);
      });
      try {
        runWithin(work, thread, stallTimeoutMs);
        resolve();
      } catch (thrown) {
        reject(thrown);
      } finally {
        running.agent = undefined;
        restore();
      }
      for (const print of output) print();
    });
  });
}

/** Keeps the scenario from the caller's own waiting tasks, and from its process. */
function guardCaller(patches: Patches, output: (() => void)[]): void {
  patches.onRestore(forgetTasks());
  patches.method(process, 'exit', (agent) => agent.refuseUnmodelled('called process.exit()', 'throw an error instead'));
  // Printing is real I/O, and a test runner's console even sets timers.
  for (const name of CONSOLE_METHODS) {
    patches.method(console, name, (_agent, real, ...given: unknown[]) => {
      const text = format(...given);
      output.push(() => real('%s', text));
    });
  }
  for (const stream of [process.stdout, process.stderr]) {
    patches.method(stream, 'write', (_agent, real, chunk: unknown, ...rest: unknown[]) => {
      const callback = rest.find((each) => typeof each === 'function');
      if (callback) process.nextTick(callback);
      return output.push(() => real(chunk, ...rest.filter((each) => each !== callback))) > 0;
    });
  }
}

function runWithin(work: () => void, thread: ScenarioThread, stallTimeoutMs: number): void {
  try {
    callWithin(BATCH_MS + stallTimeoutMs, work);
  } catch (thrown) {
    if (running.agent === undefined && !isTimeout(thrown)) throw thrown;
    // The scenario's code was cut short, by the timeout or by an error in a tick that went round the stand-in.
    thread.isActive = false;
    running.agent = thread;
    recoverThread();
    if (!isTimeout(thrown)) throw thrown;
    throw stalled(`a schedule of the scenario ran for ${stallTimeoutMs} ms: ${STALL_ADVICE}`);
  }
}
