// The errors for a rules module that breaks its contract while a command runs.
import { ChestlockError } from '../../../errors.js';

export function badRule(message: string): ChestlockError {
  return new ChestlockError('ERR_BAD_RULE', message);
}

/** Throws if one of a rule's functions gave a promise. What it goes on to do fails too, since its command has ended. */
export function checkSynchronous(what: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  result.catch(() => {});
  throw new ChestlockError('ERR_ASYNC_CALLBACK', `${what} runs under locks, so it can't be async`);
}
