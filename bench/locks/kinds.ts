// Every lock that can enter a case.
import type { Choices, Context } from '../harness/case.js';
import { Child } from '../harness/child.js';
import type { HostQuestion } from './host.js';
import type { Loop, Tally } from './job.js';
import { pthreadLoop } from './pthread.js';
import { checkAvailable, type Subject } from './subjects.js';

export interface Kind {
  readonly name: string;
  readonly language: 'C' | 'JavaScript';
  /** For a lock that neither we nor the user can mend: its failure is shown, and the run goes on. */
  readonly mayFail?: boolean;
  open(context: Context): Promise<Loop>;
}

function inNode(name: string, subject: Subject): Kind {
  return {
    name,
    language: 'JavaScript',
    async open({ suiteScope, signal }) {
      checkAvailable(subject);
      const url = new URL('./host.js', import.meta.url);
      const host = suiteScope.once(`host of ${name}`, () => new Child<HostQuestion, Tally>(url, suiteScope, signal));
      return (job) => host.ask({ subject, job });
    },
  };
}

const THREE_STATE = new URL('../../../examples/locks/three-state.js', import.meta.url);

export const ADAPTIVE = inNode('adaptive', { type: 'mutex', policy: 'adaptive' });
export const PTHREAD: Kind = { name: 'pthread', language: 'C', open: (context) => pthreadLoop(context, true) };
export const TEXTBOOK = inNode('textbook', { type: 'module', href: THREE_STATE.href });
export const FAIR = inNode('fair', { type: 'mutex', policy: 'fair' });
export const SPIN = inNode('spin', { type: 'mutex', policy: 'spin' });
export const ON_ATOMICS = inNode('adaptive-atomics', { type: 'mutex', policy: 'adaptive', backend: 'atomics' });
export const MULTITHREADING: Kind = { ...inNode('multithreading', { type: 'multithreading' }), mayFail: true };
/** Node 24.16 and 24.21 sometimes grant one of these to two threads at once. */
export const WEB_LOCKS: Kind = { ...inNode('worker_threads.locks', { type: 'web-locks' }), mayFail: true };

/** The loop with no lock, in each language. */
export const UNLOCKED: Readonly<Record<Kind['language'], Kind>> = {
  JavaScript: inNode('JavaScript', { type: 'none' }),
  C: { name: 'C', language: 'C', open: (context) => pthreadLoop(context, false) },
};

export function userKinds({ userLock }: Choices): Kind[] {
  return userLock ? [inNode(userLock.name, { type: 'module', href: userLock.href })] : [];
}
