// The files that `chestlock bench` reads and writes. All are checked before the run, so that no run is wasted.
import { constants } from 'node:fs';
import { access, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { BenchResult } from '../../../bench/internal.js';
import { parseResult, renderCsv, renderHtml } from '../../../bench/internal.js';
import { InputError } from '../../errors.js';
import { LIMITS, onFile } from '../../game/internal.js';

const WRITERS = {
  save: (result: BenchResult): string => `${JSON.stringify(result, undefined, 2)}\n`,
  csv: renderCsv,
  html: renderHtml,
};

type Output = keyof typeof WRITERS;
export type FileFlags = { readonly [Flag in Output | 'compare']?: string };

function outputsOf(flags: FileFlags): [Output, string][] {
  return (Object.keys(WRITERS) as Output[]).flatMap((flag) => (flags[flag] === undefined ? [] : [[flag, flags[flag]]]));
}

export async function readBaseline(file: string): Promise<BenchResult> {
  const stats = await onFile(file, (path) => stat(path));
  if (stats.isDirectory() || stats.size > LIMITS.fileBytes) {
    throw new InputError(
      'ERR_INVALID_RESULTS',
      `${file}: this is ${stats.isDirectory() ? 'a folder' : 'too large'}, not a result`,
    );
  }
  return parseResult(file, await onFile(file, (path) => readFile(path)));
}

export async function checkOutputs(flags: FileFlags, locks: readonly string[]): Promise<void> {
  for (const [flag, file] of outputsOf(flags)) {
    const refuse = (cause: string): InputError => new InputError('ERR_INVALID_OPTION', `--${flag} ${file}: ${cause}`);
    if (locks.some((lock) => resolve(lock) === resolve(file))) throw refuse('--lock names the same file');
    // A result may replace the one that it was compared with.
    const rival = (['compare', 'save', 'csv'] as const)
      .filter((other) => other !== flag && !(flag === 'save' && other === 'compare'))
      .find((other) => flags[other] !== undefined && resolve(flags[other]) === resolve(file));
    if (rival) throw refuse(`--${rival} names the same file`);
    const present = await stat(resolve(file)).catch(() => undefined);
    if (present?.isDirectory() || /[\\/]$/.test(file)) throw refuse('this is a folder');
    await onFile(file, (path) => access(present ? path : `${dirname(path)}/`, constants.W_OK));
  }
}

export async function writeOutputs(flags: FileFlags, result: BenchResult): Promise<void> {
  for (const [flag, file] of outputsOf(flags)) await onFile(file, (path) => writeFile(path, WRITERS[flag](result)));
}
