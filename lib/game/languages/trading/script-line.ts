import { fileURLToPath } from 'node:url';
import { ChestlockError, type ErrorData, toErrorData } from '../../../errors.js';
import { isLibraryCode } from '../../../package-files.js';
import type { Engine } from '../../world/engine.js';
import { executeWords, wordsOf } from './trading.js';

/** A line of a script that changed nothing. */
export interface SkippedLine {
  /** Its number, from 1. */
  readonly line: number;
  /** The line as it was written. */
  readonly text: string;
  /** Why it was skipped, as a phrase. */
  readonly reason: string;
  /** Only if the line wasn't merely illegal: a rule threw this, or the line's thread died. */
  readonly error?: ErrorData;
}

/** Told what a script's lines come to. */
export interface ScriptListener {
  print(lines: readonly string[], line: number): void;
  skip(skipped: SkippedLine): void;
  /** Called now and then during a long script that runs in order. */
  progress?(linesRun: number): void;
}

/** A stack frame in a module: its URL without the query, and its line. */
const FRAME = /^\s+at (?:.*\()?(file:[^?\n]+?)(?:\?.*?)?:(\d+):\d+\)?$/gm;

/** Says what a rule threw and, where the stack shows it, at which line of the user's own code. */
function describeThrow(thrown: unknown, { name, message, stack = '' }: ErrorData): string {
  const frame = [...stack.matchAll(FRAME)].find(([, href]) => !isLibraryCode(href as string));
  const where = frame === undefined ? '' : ` at ${fileURLToPath(frame[1] as string)}:${frame[2]}`;
  const isForeign = thrown instanceof Error && !(thrown instanceof ChestlockError);
  return `a rule failed${where}: ${isForeign ? `${name}: ` : ''}${message}`;
}

/** Runs one line of a script, whole or not at all, and tells `listener` unless it succeeds in silence. */
export function runLine(engine: Engine, text: string, line: number, listener: ScriptListener): void {
  let outcome: ReturnType<typeof executeWords>;
  try {
    outcome = executeWords(engine, wordsOf(text));
  } catch (thrown) {
    const error = toErrorData(thrown);
    listener.skip({ line, text, reason: describeThrow(thrown, error), error });
    return;
  }
  if (!outcome.ok) listener.skip({ line, text, reason: outcome.reason });
  else if (outcome.lines.length > 0) listener.print(outcome.lines, line);
}
