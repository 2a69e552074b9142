import { fileURLToPath } from 'node:url';
import { invalidOption } from '../../../errors.js';

/** Where a caller says that a results file is, as a path. */
export function resultsPath(given: unknown): string {
  if (typeof given === 'string' && given !== '') return given;
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given);
  throw invalidOption('a results file', 'a path or a file: URL', given);
}
