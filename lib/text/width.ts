import { load } from './packages.js';

const PRINTABLE_ASCII = /^[ -~]*$/;

/** How many of a terminal's columns a line takes. */
export function textWidth(line: string): number {
  return PRINTABLE_ASCII.test(line) ? line.length : load('string-width').default(line);
}
