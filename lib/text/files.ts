// How messages speak of files.
import { isAbsolute, relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';

/** A path as a person would type it from the working directory. */
export function shortPath(file: string): string {
  const fromHere = isAbsolute(file) ? relative(process.cwd(), file) : file;
  return fromHere.startsWith('..') ? file : fromHere;
}

/** The system's words for an error, such as "no space left on device". Nothing if it is not the system's. */
export function describeSystemError(error: unknown): string | undefined {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException | undefined)?.errno ?? 0)?.[1];
}
