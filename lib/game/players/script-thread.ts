// One thread's part in a concurrent script.
import type { MessagePort } from 'node:worker_threads';
import { type ErrorData, toErrorData } from '../../errors.js';
import { runLine, type ScriptListener, type SkippedLine } from '../languages/trading/script-line.js';
import { connect, type Engine, type WorldMemory } from '../world/engine.js';
import { type LocksHandle, openLocks } from '../world/memory/locks.js';
import { loadRules } from './user-modules.js';

/** What a thread needs to open a script's world. */
export interface ScriptWorld {
  readonly memory: WorldMemory;
  readonly locks: LocksHandle;
  /** The URL of the rules module, if there is one. */
  readonly rules: string | undefined;
}

/** Some lines of a script, in order, and the number of each. */
export interface Share {
  readonly texts: string[];
  readonly numbers: number[];
}

/** What a line came to, unless it succeeded in silence. */
export type LineReport = SkippedLine | { readonly line: number; readonly printed: readonly string[] };

export interface TraderTask extends Share {
  readonly world: ScriptWorld;
  /** Takes each `LineReport` at once, so that none is lost if the thread dies. */
  readonly port: MessagePort;
  /** One word, for all threads: how many have yet to load. They start together once it is 0 or less. */
  readonly awaited: Int32Array;
  /** One word, written by this thread: how many of its lines it has begun. */
  readonly begun: Int32Array;
}

/** A listener that turns what it hears into reports. */
export function reportingTo(report: (report: LineReport) => void): ScriptListener {
  return { print: (printed, line) => report({ line, printed }), skip: report };
}

function startTogether(awaited: Int32Array): void {
  if (Atomics.sub(awaited, 0, 1) === 1) Atomics.notify(awaited, 0);
  for (let left = Atomics.load(awaited, 0); left > 0; left = Atomics.load(awaited, 0)) Atomics.wait(awaited, 0, left);
}

/** Runs a share of a script. Gives an error only if it couldn't begin. */
export async function runShare(task: TraderTask): Promise<ErrorData | undefined> {
  const { world, texts, numbers, port, begun } = task;
  let engine: Engine;
  try {
    engine = connect(world.memory, openLocks(world.locks), await loadRules(world.rules));
  } catch (error) {
    return toErrorData(error);
  }
  const listener = reportingTo((report) => port.postMessage(report));
  startTogether(task.awaited);
  texts.forEach((text, index) => {
    begun[0] = index + 1;
    runLine(engine, text, numbers[index] as number, listener);
  });
  return undefined;
}
