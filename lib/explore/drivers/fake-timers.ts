// A test's fake timers give way to the virtual ones during a search, so moving their clock would silently do nothing.
import type { Patches } from '../../runtime/internal.js';
import { notModelled } from '../scenario/refusals.js';

const CONTROLS = /^(tick|next|run(All|ToLast|ToFrame)|jump|setSystemTime|setTime)(Async)?$/;
const ADVICE = 'the search has virtual timers of its own, which take no real time: await a timer instead';

/** The object that controls the fake timers that are installed, if any. Call it before the globals are replaced. */
export function findFakeClock(): object | undefined {
  // vitest, jest and sinon put their clock on each fake.
  const { clock = (setTimeout as { clock?: object }).clock, isMock } = Date as { clock?: object; isMock?: boolean };
  if (clock) return clock;
  // Those of node:test are bound functions.
  const isMocked = isMock === true || setTimeout.name.startsWith('bound ');
  return isMocked ? Object.getPrototypeOf(process.getBuiltinModule('node:test').mock.timers) : undefined;
}

export function refuseFakeClock(patches: Patches, clock: object = {}): void {
  for (const name of Object.getOwnPropertyNames(clock).filter((each) => CONTROLS.test(each))) {
    patches.method(clock, name, (agent) => agent.refuseUnmodelled('advanced fake timers', ADVICE));
  }
}

/** Returns a function that throws if fakes have since been put over the virtual timers, for the next schedule to find. */
export function watchForFakes(): () => void {
  const { setTimeout: timer, Date: date } = globalThis;
  return () => {
    if (setTimeout === timer && Date === date) return;
    throw notModelled('the scenario', 'left fake timers or a fake date on', undefined, ADVICE);
  };
}
