// Lets a trace show what a call to a primitive returned. The methods are wrapped only while the explorer runs.
import type { Patches } from '../../runtime/internal.js';
import { Barrier, Channel, Semaphore } from '../../sync/index.js';
import { Lock } from '../../sync/internal.js';
import type { ScenarioAgent } from './scenario-agent.js';

/** The synchronous methods whose result tells what happened. */
const ANSWERING: readonly [prototype: object, methods: readonly string[]][] = [
  [Lock.prototype, ['tryLock']],
  [Semaphore.prototype, ['tryAcquire']],
  [Channel.prototype, ['trySend', 'tryReceive', 'receive']],
  [Barrier.prototype, ['wait']],
];

export function interceptAnswers(patches: Patches): void {
  for (const [prototype, methods] of ANSWERING) {
    for (const method of methods) {
      patches.method(prototype, method, (agent, real, ...rest: unknown[]) => {
        const value = real(...rest);
        (agent as ScenarioAgent).answered(method, value);
        return value;
      });
    }
  }
}
