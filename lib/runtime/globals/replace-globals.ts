import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { callerFile } from './callers.js';
import { replaceChannels } from './channels.js';
import { replaceClocks } from './clocks.js';
import { refuseOutsideWorld } from './outside-world.js';
import { Patches } from './patches.js';
import { replaceTimers } from './timers.js';

const { random } = Math;
const RANDOM_SOURCES = ['randomBytes', 'randomFillSync', 'randomInt', 'randomUUID', 'getRandomValues'];

/**
 * Routes this thread's clocks, timers, ports, randomness and I/O to the running agent, also for modules that have
 * imported them by name. `replaceMore` may add patches of its own. It returns the function that puts everything back.
 */
export function replaceGlobals(replaceMore: (patches: Patches) => void): () => void {
  const patches = new Patches();
  patches.onRestore(syncBuiltinESMExports);
  replaceClocks(patches);
  replaceTimers(patches);
  replaceChannels(patches);
  refuseOutsideWorld(patches);
  // A test that has mocked it has said what it wants.
  if (Math.random === random) patches.method(Math, 'random', (agent) => agent.random(callerFile()));
  for (const owner of [crypto, Object.getPrototypeOf(crypto.webcrypto)]) {
    for (const name of RANDOM_SOURCES.filter((each) => Object.hasOwn(owner, each))) {
      patches.method(owner, name, (agent, real, ...given: unknown[]) => {
        agent.drawsEntropy();
        return real(...given);
      });
    }
  }
  patches.construction(globalThis, 'SharedArrayBuffer', (agent, real, rest) => {
    const buffer = real(...rest) as SharedArrayBuffer;
    agent.created(buffer);
    return buffer;
  });
  replaceMore(patches);
  syncBuiltinESMExports();
  return () => patches.restore();
}
