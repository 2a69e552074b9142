// Results go to stdout; warnings and errors to stderr.
import { fstatSync, writeFileSync } from 'node:fs';
import { widthOf } from '../game/internal.js';
import { describeSystemError, plainLine } from '../text/index.js';

/** What a command's exit code means. */
export const EXIT = { fault: 1, badInput: 2, interrupted: 130 } as const;

/** What JSON leaves unescaped that could still steer a terminal. */
const UNSAFE_IN_JSON = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Prints lines that are already safe for a terminal. */
export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, undefined, 2);
  printLines([json.replace(UNSAFE_IN_JSON, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)]);
}

/** One line on stderr. */
export function complain(severity: 'note' | 'warning' | 'error', message: string): void {
  process.stderr.write(`${severity}: ${plainLine(message.trim())}\n`);
}

/** How wide a table may be. Only a real terminal sets a limit. */
export function outputWidth(): number | undefined {
  return widthOf(process.stdout);
}

/** Prose is hard to read in longer lines, however wide the terminal. */
const WIDEST_PROSE = 100;

export function proseWidth(): number {
  return Math.min(outputWidth() ?? WIDEST_PROSE, WIDEST_PROSE);
}

const unfinished: Promise<unknown>[] = [];

/** Keeps a failing stdout from ending the command before `work` is done. */
export function finishBeforeExit<T>(work: Promise<T>): Promise<T> {
  unfinished.push(work);
  return work;
}

/** Makes the command end with one line if it can't write its output, and quietly if the reader has seen enough. */
export function handleOutputErrors(): void {
  // Node's own stream for a file takes a short write, as on a disk that is filling up, for a whole one.
  if (fstatSync(process.stdout.fd).isFile()) {
    process.stdout._write = (chunk, _, done) => {
      try {
        writeFileSync(process.stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
  let isEnding = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', async (error: NodeJS.ErrnoException) => {
      if (isEnding) return;
      isEnding = true;
      const hasFailed = error.code !== 'EPIPE';
      if (hasFailed && stream === process.stdout) {
        complain('error', `can't write to stdout: ${describeSystemError(error) ?? error.message}`);
      }
      await Promise.allSettled(unfinished);
      process.exit(hasFailed ? EXIT.badInput : process.exitCode);
    });
  }
}
