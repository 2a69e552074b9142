import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A place in the user's code. */
export interface CallSite {
  /** A path, or a URL that is not a file's. */
  readonly file: string;
  readonly line: number;
  /** The method of a `chestlock/sync` primitive that was called there, if the step lies inside one. */
  readonly call?: string;
  /** Where in the primitive the step lies. Each call to a method begins at the same place. */
  readonly inside?: string;
}

const STACK_DEPTH = 40;
const LIBRARY = toPath(new URL('..', import.meta.url).href);
const SYNC = toPath(new URL('../sync/', import.meta.url).href);
const FRAME = /^\s+at (?:(?:async )?(.+?) \()?(.+):(\d+):\d+\)?$/;

/** The innermost frame of a stack trace that is neither chestlock's nor Node's. */
export function findCallSite(stack: string | undefined): CallSite | undefined {
  const calls: string[] = [];
  let inside = '';
  for (const text of stack?.split('\n') ?? []) {
    const [, name = '', location, line] = FRAME.exec(text) ?? [];
    if (location === undefined || location.startsWith('node:')) continue;
    const file = toPath(location);
    // Further out there is only the explorer's own worker.
    if (name.endsWith('runHosted')) break;
    if (file.startsWith(SYNC)) {
      calls.unshift(name.slice(name.lastIndexOf('.') + 1));
      inside += text;
    } else if (!file.startsWith(LIBRARY)) {
      return { file, line: Number(line), ...(calls.length > 0 && { call: nameCall(calls), inside }) };
    }
  }
  return undefined;
}

/** Where the running code was called from. */
export function currentCallSite(): CallSite | undefined {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = STACK_DEPTH;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return findCallSite(stack);
}

/** `file:line`, from the working directory if the file is under it. */
export function describeSite({ file, line }: CallSite): string {
  if (!isAbsolute(file)) return `${file.slice(0, 30)}:${line}`;
  const fromHere = relative(process.cwd(), file);
  return `${fromHere.startsWith('..') ? file : fromHere}:${line}`;
}

/** The outermost call, except that the two ends of `withLock` or of a guard are told apart. */
function nameCall(outermostFirst: readonly string[]): string {
  const outermost = outermostFirst[0] as string;
  if (!/^(with|guard|release|\[)/.test(outermost)) return outermost;
  return outermostFirst.find((name) => /^(lock|unlock|acquire|release)$/.test(name)) ?? outermost;
}

function toPath(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}
