// Compiles and runs the C programs that the primitives are compared with.

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { packageFile } from '../../lib/package-files.js';
import { type Context, Unavailable } from './case.js';

const run = promisify(execFile);

/** Runs the program in a process of its own, and gives the JSON that it prints. */
export type CProgram<Output> = (words: readonly (string | number)[]) => Promise<Output>;

/** Compiles `bench/NAME.c`, once for a suite, and tries it on `trialWords`. Throws `Unavailable` if either fails. */
export async function openCProgram<Output>(
  name: string,
  trialWords: readonly (string | number)[],
  { suiteScope, signal }: Context,
): Promise<CProgram<Output>> {
  const [compiler = '', ...flags] = (process.env.CC?.trim() || 'cc').split(/\s+/);
  try {
    const path = await suiteScope.once(`${name}.c`, async () => {
      const source = fileURLToPath(packageFile(`bench/${name}.c`));
      const target = join(await suiteScope.temporaryFolder(), name);
      await run(compiler, [...flags, '-O2', '-pthread', source, '-o', target], { signal });
      return target;
    });
    const program: CProgram<Output> = async (words) =>
      JSON.parse((await run(path, words.map(String), { signal })).stdout);
    // A temporary folder may forbid running programs, and a system may lack the primitive.
    await suiteScope.once(`${name} ${trialWords}`, () => program(trialWords));
    return program;
  } catch (error) {
    const { code, path, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === 'ENOENT' && path === compiler) throw new Unavailable(`there is no C compiler "${compiler}"; set CC`);
    throw new Unavailable(`the C loop could not be built and run: ${(stderr || message).split('\n')[0]}`);
  }
}
