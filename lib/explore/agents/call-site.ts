import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isLibraryCode, packageFile } from '../../package-files.js';
import { shortPath } from '../../text/index.js';

/** A call into `chestlock/sync`. */
export interface PrimitiveCall {
  readonly method: string;
  /** The class of the object that it was called on, if any. */
  readonly receiver: string | undefined;
  /** Where in the primitive the step lies. Each call to a method begins at the same place. */
  readonly inside: string;
}

/** A place in the user's code. */
export interface CallSite {
  /** A path, or a URL that is not a file's. */
  readonly file: string;
  readonly line: number;
  /** Set if the step lies inside a package that was called there. */
  readonly inPackage?: CallSite;
  /** Set if the step lies inside a primitive that was called there. */
  readonly call?: PrimitiveCall;
}

const STACK_DEPTH = 40;
/** The built locks, and the source that they map to. */
const SYNC = ['dist/sync.js', 'lib/sync/'].map((path) => fileURLToPath(packageFile(path)));
const PACKAGE = /[\\/]node_modules[\\/]/;
const NODE = 'node:';
const FRAME = /^\s+at (?:async )?(?:(.+?) \()?(.+):(\d+):\d+\)?$/;

interface Frame {
  /** `Class.method`, a function's name, or nothing. */
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** The innermost frame of a stack trace that is the user's own, or else a package's. */
export function findCallSite(stack: string | undefined): CallSite | undefined {
  const frames = parseStack(stack);
  const at = frames.findIndex(({ file }) => isForeign(file));
  if (at < 0) return undefined;
  const innermost = frames[at] as Frame;
  const own = frames.find(({ file }) => isForeign(file) && !PACKAGE.test(file)) ?? innermost;
  const { file, line } = own;
  const site = { file, line, ...(own !== innermost && { inPackage: { file: innermost.file, line: innermost.line } }) };
  const inner = frames.slice(0, at).filter((frame) => isIn(SYNC, frame.file));
  if (inner.length === 0) return site;
  const [receiver, method] = nameCall(inner.toReversed());
  return { ...site, call: { method, receiver, inside: inner.map(({ text }) => text).join() } };
}

/** Where the running code was called from. */
export function currentCallSite(): CallSite | undefined {
  return findCallSite(captureStack());
}

export function isInPackage(file: string): boolean {
  return PACKAGE.test(file);
}

/** ` at file:line`, or nothing. */
export function atSite(site: CallSite | undefined): string {
  return site ? ` at ${describeSite(site)}` : '';
}

function isIn(paths: readonly string[], file: string): boolean {
  return paths.some((path) => file.startsWith(path));
}

function isForeign(file: string): boolean {
  return !isLibraryCode(file) && !file.startsWith(NODE);
}

function captureStack(): string | undefined {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = STACK_DEPTH;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return stack;
}

/** The frames, innermost first, as far as the explorer's call of the scenario. */
function parseStack(stack: string | undefined): Frame[] {
  const frames: Frame[] = [];
  let isOutside = false;
  for (const text of stack?.split('\n') ?? []) {
    const [, name = '', location, line] = FRAME.exec(text) ?? [];
    isOutside ||= name.endsWith('runScenarioCode');
    // The callers that await come last, after the explorer's own frames.
    if (location !== undefined && (!isOutside || text.includes(' at async ')))
      frames.push({ name, file: toPath(location), line: Number(line), text });
  }
  return frames;
}

/** `file:line`, from the working directory if the file is under it. */
export function describeSite({ file, line }: CallSite): string {
  return `${isAbsolute(file) ? shortPath(file) : file.slice(0, 30)}:${line}`;
}

/** The class and method of the outermost call, looking through wrappers such as `withLock`, guards and iterators. */
function nameCall(outermostFirst: readonly Frame[]): [receiver: string | undefined, method: string] {
  const names = outermostFirst.map(({ name }) => name.split('.'));
  const named = (pattern: RegExp): string[] | undefined => names.find((parts) => pattern.test(parts.at(-1) as string));
  const isWrapper = /^(with|guard|release)|\]$/.test(names[0]?.at(-1) as string);
  const wrapped = isWrapper
    ? (named(/^(lock|lockAsync|unlock)$/) ?? named(/^(acquire|release|receive)(Async)?$/))
    : undefined;
  const parts = wrapped ?? (names[0] as string[]);
  return [parts.at(-2), parts.at(-1) as string];
}

function toPath(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}
