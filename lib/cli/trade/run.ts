import { locate } from '../../errors.js';
import type { ScriptOptions, SkippedLine } from '../../game/index.js';
import type { ScriptListener } from '../../game/internal.js';
import { performScript, SCRIPT_SEED } from '../../game/internal.js';
import { plainLine } from '../../text/index.js';
import { chooseWorld } from '../choose-world.js';
import { complain, EXIT, printLines } from '../output.js';
import { type Progress, startProgress } from '../progress.js';
import { scriptAt } from './input.js';

export interface TradeFlags extends Pick<ScriptOptions, 'concurrent' | 'threads' | 'lock'> {
  readonly explain?: boolean;
  readonly rules?: string;
  readonly world?: string;
}

/** A write for each line would take longer than its command, so they wait for the event loop, or for this many. */
const LINES_IN_A_WRITE = 8192;

class Printer implements ScriptListener {
  readonly #file: string;
  readonly #explains: boolean;
  #waiting: string[] = [];
  /** Started only by a long script, so that it never draws over somebody who is typing one. */
  #progress: Progress | undefined;

  constructor(file: string, explains: boolean) {
    this.#file = file;
    this.#explains = explains;
  }

  print(lines: readonly string[]): void {
    if (this.#waiting.length === 0) setImmediate(() => this.flush());
    for (const line of lines) this.#waiting.push(plainLine(line));
    if (this.#waiting.length >= LINES_IN_A_WRITE) this.flush();
  }

  skip({ line, reason, error }: SkippedLine): void {
    if (error === undefined && !this.#explains) return;
    this.flush();
    complain(error === undefined ? 'warning' : 'error', locate({ file: this.#file, line }, reason));
    if (error !== undefined) process.exitCode = EXIT.fault;
  }

  progress(linesRun: number): void {
    this.#progress ??= startProgress('lines');
    this.#progress.update(linesRun);
  }

  close(): void {
    this.#progress?.stop();
    this.flush();
  }

  flush(): void {
    this.#progress?.clear();
    printLines(this.#waiting);
    this.#waiting = [];
  }
}

/** Runs `chestlock trade`. */
export async function trade(path: string | undefined, flags: TradeFlags): Promise<void> {
  const { explain = false, world: worldPath, ...options } = flags;
  const world = worldPath === undefined ? undefined : await chooseWorld({ world: worldPath }, SCRIPT_SEED);
  const source = scriptAt(path);
  const printer = new Printer(source.file, explain);
  const audit = await performScript(source, { ...options, world }, printer).finally(() => printer.close());
  if (audit === undefined || audit.ok) return;
  for (const problem of audit.problems) complain('error', `the audit failed: ${problem}`);
  process.exitCode = EXIT.fault;
}
