import { fileURLToPath } from 'node:url';
import { invalidOption } from '../../../errors.js';
import { badResults } from './file-error.js';

const WORKBOOK = /\.(xls[xmb]?|ods|numbers|gnumeric)$/i;

/** Where a caller says that a results file is, as a path. */
export function resultsPath(given: unknown): string {
  const file = toPath(given);
  if (WORKBOOK.test(file)) throw badResults({ file }, 'a sweep reads and writes no workbook; use a .csv file');
  return file;
}

function toPath(given: unknown): string {
  if (typeof given === 'string' && given !== '') return given;
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given);
  throw invalidOption('a results file', 'a path or a file: URL', given);
}
