// Results go to stdout; warnings and errors to stderr.
import { widthOf } from '../terminal/ask.js';
import { plainLine } from '../text/plain-text.js';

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
export function complain(severity: 'warning' | 'error', message: string): void {
  process.stderr.write(`${severity}: ${plainLine(message.trim())}\n`);
}

/** How wide a table may be. Only a real terminal sets a limit. */
export function outputWidth(): number | undefined {
  return widthOf(process.stdout);
}
