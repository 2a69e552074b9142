// Lets a trace show what a call to a primitive returned. The methods are wrapped only in the explorer's own workers.
import { Barrier } from '../sync/barrier.js';
import { Channel } from '../sync/channel.js';
import { Lock } from '../sync/lock.js';
import { Semaphore } from '../sync/semaphore.js';

type Method = (this: unknown, ...rest: unknown[]) => unknown;

/** The synchronous methods whose result tells what happened. */
const ANSWERING: readonly [prototype: object, methods: readonly string[]][] = [
  [Lock.prototype, ['tryLock']],
  [Semaphore.prototype, ['tryAcquire']],
  [Channel.prototype, ['trySend', 'tryReceive', 'receive']],
  [Barrier.prototype, ['wait']],
];

export function interceptAnswers(onAnswer: (method: string, value: unknown) => void): void {
  for (const [prototype, methods] of ANSWERING) {
    for (const method of methods) {
      const original = Reflect.get(prototype, method) as Method;
      const wrapped: Method = function (...rest) {
        const value = original.apply(this, rest);
        onAnswer(method, value);
        return value;
      };
      Reflect.set(prototype, method, wrapped);
    }
  }
}
