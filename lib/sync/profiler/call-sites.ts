// Finds the line that called into the locks, in the thread that runs it.
import { Header, type Recording } from './memory.js';

/**
 * The build puts these functions first and last in the file that has all of `chestlock/sync`. A bundler may move that
 * code into the user's own file, but keeps it in one piece, so the frames between the two are ours.
 */
declare const chestlockCodeStart: (<T>(locate: () => T) => T) | undefined;
declare const chestlockCodeEnd: <T>(locate: () => T) => T;

/** A line of the code as it ran. */
export interface Frame {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly name: string;
  /** Whether the thread's own tools have already mapped it to its source. */
  readonly isMapped: boolean;
}

/** What a recording keeps for a site, as JSON. */
export interface Stack {
  /** Innermost first: the frames of packages, and then the first of the user's own if there is one. */
  readonly frames: readonly Frame[];
  /** Whether the last of them called a function that only releases. */
  readonly isRelease: boolean;
}

/** Enough for the profiler, a lock, and a package or a game around it. */
const STACK_DEPTH = 20;
const LONGEST_TEXT = 1000;
export const PACKAGE = /[\\/]node_modules[\\/]/;
const RELEASE = /unlock|release|dispose/i;
const PLAIN_SCRIPT = /\.[cm]?js$/;
const FORMATTED_FRAME = /\n\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/;

const keepFrames = (_: Error, frames: NodeJS.CallSite[]): NodeJS.CallSite[] => frames;

/** The callers of this function. None if `Error` is frozen. */
function captureFrames(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  if (!Reflect.set(Error, 'prepareStackTrace', keepFrames)) return [];
  Error.stackTraceLimit = STACK_DEPTH;
  try {
    const target: { stack?: unknown } = {};
    Error.captureStackTrace(target, captureFrames);
    return Array.isArray(target.stack) ? target.stack : [];
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

interface OwnCode {
  readonly file: string | null | undefined;
  /** Offsets in the file. */
  readonly start: number;
  readonly end: number;
  /** Where the rest of the package is, unless it was bundled. */
  readonly folder: string | undefined;
}

let ownCode: OwnCode | undefined;

function findOwnCode(): OwnCode {
  const marks = typeof chestlockCodeStart === 'function' ? [chestlockCodeStart, chestlockCodeEnd] : [];
  const [start, end] = marks.map((mark) => mark(captureFrames)[0]);
  const file = start?.getFileName();
  const folder = file?.match(/^(.*[\\/]dist[\\/])sync\.js$/)?.[1];
  return { file, start: start?.getPosition() ?? 0, end: end?.getPosition() ?? 0, folder };
}

/**
 * A loader such as tsx or vitest runs code that is on no disk, and only its hook for stack traces knows the lines. For
 * a plain script that Node loaded, the reader uses the source map later, since parsing one here would hold up the lock.
 */
function describeFrame(frame: NodeJS.CallSite): Frame {
  const file = (frame.getFileName() as string).slice(-LONGEST_TEXT);
  const name = (frame.getFunctionName() ?? '').slice(0, LONGEST_TEXT);
  const ran = { file, line: frame.getLineNumber() ?? 0, column: frame.getColumnNumber() ?? 0, name, isMapped: false };
  const format = Error.prepareStackTrace;
  if (typeof format !== 'function' || (format.name === 'ErrorPrepareStackTrace' && PLAIN_SCRIPT.test(file))) return ran;
  try {
    const [, source, line, column] = FORMATTED_FRAME.exec(String(format(new Error(), [frame]))) ?? [];
    const isSame = Number(line) === ran.line && Number(column) === ran.column && source === file;
    if (source === undefined || isSame) return ran;
    return { file: source.slice(-LONGEST_TEXT), line: Number(line), column: Number(column), name, isMapped: true };
  } catch {
    // A hook that throws must not make the lock fail.
    return ran;
  }
}

/** The stacks that one thread has written into one recording. A site is where a stack's text is. */
export class CallSites {
  readonly #recording: Recording;
  readonly #sites = new Map<string, number>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  clear(): void {
    this.#sites.clear();
  }

  /** The site of the running code, or 0 if its stack has no frame outside Node and the locks. */
  capture(): number {
    if (this.#recording.word(Header.totalsOnly) === 1) return 0;
    ownCode ??= findOwnCode();
    const kept: NodeJS.CallSite[] = [];
    let key = '';
    let previous: NodeJS.CallSite | undefined;
    let callee: NodeJS.CallSite | undefined;
    for (const frame of captureFrames()) {
      // Beyond `Promise.all` and its kin lies the code that awaits a whole batch, and not the line that made this call.
      if (frame.getPromiseIndex() !== null) break;
      callee = previous;
      previous = frame;
      const file = frame.getFileName();
      if (!file || file.startsWith('node:')) continue;
      const position = frame.getPosition();
      if (file === ownCode.file && position >= ownCode.start && position <= ownCode.end) continue;
      const isUsers = !PACKAGE.test(file) && !(ownCode.folder !== undefined && file.startsWith(ownCode.folder));
      // A package that awaits the call, as a pool awaits its task, need not be what made it.
      if (!isUsers && frame.isAsync()) continue;
      kept.push(frame);
      key += `${file}:${position} `;
      if (isUsers) break;
    }
    if (kept.length === 0) return 0;
    let site = this.#sites.get(key);
    if (site === undefined) {
      const stack: Stack = {
        frames: kept.map(describeFrame),
        isRelease: RELEASE.test(callee?.getFunctionName() ?? ''),
      };
      site = this.#recording.addText(JSON.stringify(stack));
      this.#sites.set(key, site);
    }
    return site;
  }
}
