import { createRequire } from 'node:module';

const PRINTABLE_ASCII = /^[ -~]*$/;

let stringWidth: typeof import('string-width').default | undefined;

/** How many of a terminal's columns a line takes. */
export function textWidth(line: string): number {
  if (PRINTABLE_ASCII.test(line)) return line.length;
  // Its tables take longer to load than a worker does to start, so only a text that needs them pays.
  stringWidth ??= (createRequire(import.meta.url)('string-width') as typeof import('string-width')).default;
  return stringWidth(line);
}
