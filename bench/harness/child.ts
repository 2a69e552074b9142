// A Node process that answers one question at a time. It keeps its memory, CPU time and globals to itself.
import { type ChildProcess, fork } from 'node:child_process';
import { toErrorData } from '../../lib/errors.js';
import type { Scope } from './scope.js';

type Reply<Answer> = { readonly answer: Answer } | { readonly error: string };

export class Child<Question extends object, Answer> {
  readonly #process: ChildProcess;
  readonly #ended: Promise<Reply<Answer>>;

  /** `url` is a module that calls `answerParent`. The process ends with `scope`, or at once on `signal`. */
  constructor(url: URL, scope: Scope, signal: AbortSignal) {
    // Whatever a user's lock prints goes to stderr, and so stays out of the results.
    const child = fork(url, { stdio: ['ignore', 2, 2, 'ipc'] });
    const kill = (): boolean => child.kill('SIGKILL');
    signal.addEventListener('abort', kill);
    this.#process = child;
    this.#ended = new Promise((resolve) => {
      child.on('error', ({ message }) => resolve({ error: message }));
      child.on('exit', (code, killedBy) => resolve({ error: `its process ended with ${killedBy ?? `code ${code}`}` }));
    });
    scope.defer(() => {
      signal.removeEventListener('abort', kill);
      kill();
      return this.#ended;
    });
  }

  async ask(question: Question): Promise<Answer> {
    const heard = new Promise<Reply<Answer>>((resolve) => this.#process.once('message', resolve));
    this.#process.send(question);
    const reply = await Promise.race([heard, this.#ended]);
    if ('error' in reply) throw new Error(reply.error);
    return reply.answer;
  }
}

/** In the child: answers until the parent goes. */
export function answerParent<Question>(answer: (question: Question) => Promise<unknown>): void {
  // Ctrl-C reaches the whole process group. Dying of it first would look to the parent like a failure.
  process.on('SIGINT', () => {});
  process.on('disconnect', () => process.exit());
  process.on('message', (question: Question) =>
    answer(question).then(
      (value) => process.send?.({ answer: value }),
      (error) => process.send?.({ error: toErrorData(error).message }),
    ),
  );
}
