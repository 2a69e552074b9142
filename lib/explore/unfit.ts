// The errors for a scenario that loads but can't be searched. None of them is a verdict on the code under test.
import { InputError } from '../errors.js';
import { type CallSite, describeSite } from './call-site.js';

export function notDeterministic(
  cause = 'the same schedule ran differently twice; look for variables outside the state that outlive a schedule, and for real time or randomness',
): InputError {
  return new InputError('ERR_NOT_DETERMINISTIC', `the scenario is not deterministic: ${cause}`);
}

export function asynchronous(who: string, did: string): InputError {
  return new InputError('ERR_ASYNC_SCENARIO', `${who} ${did}; only synchronous code can be explored`);
}

export function unknownBuffer(who: string, site: CallSite | undefined): InputError {
  const where = site ? ` (${describeSite(site)})` : '';
  return new InputError(
    'ERR_UNKNOWN_BUFFER',
    `${who} used memory that is not a SharedArrayBuffer of the state${where}; make every shared buffer and lock in setup, and return it`,
  );
}

export function invalidState(cause: string): InputError {
  return new InputError('ERR_INVALID_STATE', `bad scenario state: ${cause}`);
}

export function stalled(cause: string): InputError {
  return new InputError('ERR_SCENARIO_STALLED', cause);
}

export function replayMismatch(cause: string): InputError {
  return new InputError('ERR_REPLAY_MISMATCH', `the replay string does not fit this scenario: ${cause}`);
}
