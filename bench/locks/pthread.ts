// Compiles and runs the C loop.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Context, Unavailable } from '../harness/case.js';
import type { Loop } from './job.js';

const SOURCE = fileURLToPath(new URL('../../../bench/pthread-mutex.c', import.meta.url));
const run = promisify(execFile);

async function compile({ suiteScope, signal }: Context): Promise<string> {
  const [compiler = '', ...flags] = (process.env.CC?.trim() || 'cc').split(/\s+/);
  try {
    const program = join(await suiteScope.temporaryFolder(), 'pthread-mutex');
    await run(compiler, [...flags, '-O2', '-pthread', SOURCE, '-o', program], { signal });
    // A temporary folder may forbid running programs.
    await run(program, ['0', '1', '0', '0', '0', '0', '0'], { signal });
    return program;
  } catch (error) {
    const { code, path, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === 'ENOENT' && path === compiler) throw new Unavailable(`there is no C compiler "${compiler}"; set CC`);
    throw new Unavailable(`the C loop could not be built and run: ${(stderr || message).split('\n')[0]}`);
  }
}

/** The C loop, on a `pthread_mutex` or else with no lock. Each run is a process. */
export async function pthreadLoop(context: Context, locks: boolean): Promise<Loop> {
  const program = await context.suiteScope.once('C program', () => compile(context));
  return async ({ threads, insideSteps, outsideSteps, durationMs, timesWaits = false, politePauseMs = 0 }) => {
    const words = [locks, threads, insideSteps, outsideSteps, durationMs, timesWaits, politePauseMs].map(Number);
    return JSON.parse((await run(program, words.map(String), { signal: context.signal })).stdout);
  };
}
