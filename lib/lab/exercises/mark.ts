// Marks a student's file in a process of its own, so that nothing the file does by mistake can harm the caller.
import { fork } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageFile } from '../../package-files.js';
import { figure } from '../../text/index.js';
import { moduleUrl } from '../../threads/index.js';
import type { Exercise } from './catalogue.js';
import { explainRefusal, type Judgement, type Mark } from './judge.js';
import { MARK_LIMITS } from './limits.js';

const ENTRY = fileURLToPath(packageFile('dist/lib/lab/exercises/marking-process.js'));

export interface MarkOptions {
  readonly timeoutMs?: number | undefined;
  readonly maxMemoryMb?: number | undefined;
  /** Ends the marking, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Called a few times a second with the number of schedules tried in the current trial. */
  readonly onProgress?: ((schedules: number) => void) | undefined;
}

/** What the marking process sends. */
export interface Report {
  readonly schedules?: number;
  readonly isOutOfMemory?: boolean;
  readonly judgement?: Judgement;
}

const unmarked = (message: string): Judgement => ({ verdict: 'error', message, trials: [] });

/** Whatever is wrong with the file is a verdict. By the time that this settles, the process has ended. */
export async function markFile(exercise: Exercise, file: string, options: MarkOptions = {}): Promise<Mark> {
  options.signal?.throwIfAborted();
  const judgement = await judgeApart(exercise, resolve(file), options);
  options.signal?.throwIfAborted();
  return { file, exercise: exercise.name, ...judgement };
}

function judgeApart({ name }: Exercise, path: string, options: MarkOptions): Promise<Judgement> | Judgement {
  const { timeoutMs = MARK_LIMITS.timeoutMs, maxMemoryMb = MARK_LIMITS.maxMemoryMb, signal, onProgress } = options;
  try {
    moduleUrl('exercise', path);
  } catch (error) {
    return unmarked(explainRefusal(error));
  }
  const child = fork(ENTRY, [name, path, String(maxMemoryMb)], {
    // From the file's own folder, traces name it by a short path.
    cwd: dirname(path),
    execArgv: [],
    // What the file prints, it prints in each of thousands of schedules.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // JSON would lose a bound of `Infinity`.
    serialization: 'advanced',
  });
  let first: Judgement | undefined;
  const end = (judgement: Judgement): void => {
    first ??= judgement;
    child.kill('SIGKILL');
  };
  const abort = (): void => end(unmarked('it was interrupted'));
  const timer = setTimeout(() => end(unmarked(`marking it took over ${figure(timeoutMs)} ms`)), timeoutMs);
  signal?.addEventListener('abort', abort);
  child.on('message', ({ schedules, isOutOfMemory, judgement }: Report) => {
    if (judgement) end(judgement);
    else if (isOutOfMemory) end(unmarked(`marking it took over ${figure(maxMemoryMb)} MB of memory`));
    else if (schedules !== undefined) onProgress?.(schedules);
  });
  child.on('error', (error) => end(unmarked(`its process failed: ${error.message}`)));
  return new Promise((settle) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      settle(first ?? unmarked(`it crashed its process, with ${killedBy ?? `exit code ${code}`}`));
    });
  });
}
