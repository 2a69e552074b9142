// The errors for a scenario that loads but can't be searched. None of them is a verdict on the code under test.
import { describeValue, InputError } from '../../errors.js';
import { atSite, type CallSite, describeSite } from '../agents/call-site.js';

export function notDeterministic(
  cause = 'the same schedule ran differently twice; look for variables outside the state that outlive a schedule, and for real time or randomness',
): InputError {
  return new InputError('ERR_NOT_DETERMINISTIC', `the scenario is not deterministic: ${cause}`);
}

export function asyncSetup(): InputError {
  const advice = 'await what it needs at the top of the module, and start timers and listeners in a thread';
  return new InputError('ERR_ASYNC_SCENARIO', `setup is async, or left a timer or a listener behind; ${advice}`);
}

export function notModelled(who: string, what: string, site: CallSite | undefined, advice: string): InputError {
  const inPackage = site?.inPackage ? ` (in ${describeSite(site.inPackage)})` : '';
  return new InputError('ERR_NOT_MODELLED', `${who} ${what}${atSite(site)}${inPackage}; ${advice}`);
}

export function sharedPort(who: string, owner: string, site: CallSite | undefined): InputError {
  const advice = 'a port belongs to the thread that first uses it, so give each thread its own end of a MessageChannel';
  return new InputError('ERR_SHARED_PORT', `${who} used a port of thread "${owner}"${atSite(site)}; ${advice}`);
}

export function impossibleStep(at: number, entry: string, cause: string): InputError {
  return new InputError('ERR_INVALID_STEPS', `step ${at + 1}, ${describeValue(entry)}, is impossible: ${cause}`);
}

export function unknownBuffer(who: string, site: CallSite | undefined): InputError {
  const where = site ? ` (${describeSite(site)})` : '';
  return new InputError(
    'ERR_UNKNOWN_BUFFER',
    `${who} used memory that is not a SharedArrayBuffer of the state${where}; make every shared buffer and lock in setup and return it, or make it in a thread and send it`,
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
