import { type FileLocation, InputError, locate } from '../../../errors.js';
import { describeSystemError } from '../../../text/index.js';

/** The error for a results file that can't be used. */
export function badResults(at: FileLocation, reason: string): InputError {
  return new InputError('ERR_INVALID_RESULTS', locate(at, reason));
}

/** Turns the system's refusal to read or write `file` into our error, and leaves any other error as it is. */
export function explainFailure(file: string, doing: 'read' | 'written', error: unknown): unknown {
  const reason = describeSystemError(error);
  return reason === undefined ? error : badResults({ file }, `it can't be ${doing}: ${reason}`);
}
