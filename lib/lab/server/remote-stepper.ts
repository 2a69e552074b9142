// A `Stepper` in a process of its own, so that no mistake in a user's file can harm the server.
import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { ChestlockError, type ErrorData, fromErrorData } from '../../errors.js';
import type { Stepper } from '../../explore/internal.js';
import { packageFile } from '../../package-files.js';
import { figure } from '../../text/index.js';
import type { Variant } from './subject.js';

const ENTRY = fileURLToPath(packageFile('dist/lib/lab/server/stepping-process.js'));
const MAX_MEMORY_MB = 1_024;

type Method = 'at' | 'advance' | 'failureAfter' | 'search';

/** The first message to the process. */
export interface Opening extends Pick<Variant, 'href' | 'role' | 'options'> {
  readonly maxMemoryMb: number;
}

export interface Call {
  readonly id: number;
  readonly method: Method;
  readonly operands: readonly unknown[];
}

/** What the process sends: the answer to a call, or news. */
export interface Report {
  readonly id?: number;
  readonly value?: unknown;
  readonly error?: ErrorData;
  readonly schedules?: number;
  readonly isOutOfMemory?: boolean;
}

export class RemoteStepper {
  readonly #child: ChildProcess;
  readonly #pending = new Map<number, { resolve(value: never): void; reject(error: unknown): void }>();
  #calls = 0;
  /** Why the process has ended, once it has. */
  #end: ChestlockError | undefined;

  constructor({ href, role, options }: Variant, cwd: string, onProgress?: (schedules: number) => void) {
    // What the code prints, it prints again for each step. JSON would lose a bound of `Infinity`.
    this.#child = fork(ENTRY, {
      cwd,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    const crash = (cause: string): void => this.#stop(new ChestlockError('ERR_CRASHED', cause));
    this.#child.on('error', (error) => crash(`its process failed: ${error.message}`));
    this.#child.on('exit', (code, signal) => crash(`it ended its process, with ${signal ?? `exit code ${code}`}`));
    this.#child.on('message', ({ id, value, error, schedules, isOutOfMemory }: Report) => {
      if (isOutOfMemory) crash(`it took over ${figure(MAX_MEMORY_MB)} MB of memory`);
      if (schedules !== undefined) onProgress?.(schedules);
      if (id === undefined) return;
      if (error) this.#pending.get(id)?.reject(fromErrorData(error));
      else this.#pending.get(id)?.resolve(value as never);
      this.#pending.delete(id);
    });
    this.#child.send({ href, role, options, maxMemoryMb: MAX_MEMORY_MB } satisfies Opening);
  }

  get hasEnded(): boolean {
    return this.#end !== undefined;
  }

  call<Name extends Method>(method: Name, ...operands: Parameters<Stepper[Name]>): ReturnType<Stepper[Name]> {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      const id = ++this.#calls;
      this.#pending.set(id, { resolve, reject });
      this.#child.send({ id, method, operands } satisfies Call);
    }) as ReturnType<Stepper[Name]>;
  }

  /** Ends the process. Calls that it has not answered reject with `ERR_CLOSED`. */
  close(): void {
    this.#stop(new ChestlockError('ERR_CLOSED', 'its process was closed'));
  }

  #stop(end: ChestlockError): void {
    this.#end ??= end;
    this.#child.kill('SIGKILL');
    for (const { reject } of this.#pending.values()) reject(this.#end);
    this.#pending.clear();
  }
}
