import type { Failure } from '../../explore/index.js';
import { FAILURE_TITLES } from '../../explore/internal.js';

/** The errors that JavaScript throws by itself, as a failure's message has them. */
const CRASH = /^[^\n]*? threw( at [^\n]+?)?: (Reference|Type|Range|Syntax)Error: /;

/** The explorer calls any error an assertion, but a student's typo is no bug of scheduling. */
export function isCrash({ kind, message }: Failure): boolean {
  return kind === 'assertion' && CRASH.test(message);
}

export function titleOf(failure: Failure): string {
  return isCrash(failure) ? 'Crash' : FAILURE_TITLES[failure.kind];
}
