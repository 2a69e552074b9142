// Every lock that can enter a case.
import { packageFile } from '../../lib/package-files.js';
import { bundledLockUrl } from '../../lib/threads/index.js';
import type { Choices, Context } from '../harness/case.js';
import { Child } from '../harness/child.js';
import type { Loop, Tally } from './job.js';
import type { LockQuestion } from './lock-process.js';
import { pthreadLoop } from './pthread.js';
import { checkAvailable, type Subject } from './subjects.js';

export interface Kind {
  readonly name: string;
  readonly language: 'C' | 'JavaScript';
  /** For a lock that neither we nor the user can mend: its failure is shown, and the run goes on. */
  readonly mayFail?: boolean;
  readonly maxThreads?: number | undefined;
  open(context: Context): Promise<Loop>;
}

function inNode(name: string, subject: Subject): Kind {
  return {
    name,
    language: 'JavaScript',
    async open({ suiteScope, signal }) {
      checkAvailable(subject);
      const url = packageFile('dist/bench/locks/lock-process.js');
      const child = suiteScope.once(
        `process of ${name}`,
        () => new Child<LockQuestion, Tally>(url, suiteScope, signal),
      );
      return (job) => child.ask({ subject, job });
    },
  };
}

export const ADAPTIVE = inNode('adaptive', { type: 'mutex', policy: 'adaptive' });
export const PTHREAD: Kind = { name: 'pthread', language: 'C', open: (context) => pthreadLoop(context, true) };
export const TEXTBOOK = inNode('textbook', { type: 'module', href: bundledLockUrl('three-state') });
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

/** The added locks, and after them those of `usual` that aren't among them. */
export function withAdded({ addedLocks = [] }: Choices, usual: readonly Kind[]): Kind[] {
  const added = addedLocks.map(
    ({ name, lock, maxThreads }) =>
      [ADAPTIVE, FAIR, SPIN].find((kind) => kind.name === lock) ?? {
        ...inNode(name, { type: 'module', href: lock }),
        maxThreads,
      },
  );
  return [...new Set([...added, ...usual])];
}
