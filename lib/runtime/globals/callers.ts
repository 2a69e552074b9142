// Who made the call that is being intercepted.
import { isLibraryCode } from '../../package-files.js';

const SYNC_CODE = '/dist/sync.js';

/** The frames outside this library, innermost first. There are none while Node is formatting another stack trace. */
export function outsideFrames(depth: number): NodeJS.CallSite[] {
  return framesOf(depth).filter((frame) => !isOursOrNative(frame.getFileName()));
}

function framesOf(depth: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] | string } = {};
  try {
    Error.prepareStackTrace = (_error, frames) => frames;
    Error.stackTraceLimit = depth;
    Error.captureStackTrace(holder);
    const { stack } = holder;
    return Array.isArray(stack) ? stack : [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function isOursOrNative(file: string | null | undefined): boolean {
  return !file || isLibraryCode(file);
}

/** Enough frames to get out of this library. */
const CALLER_DEPTH = 32;

/** The file of the innermost frame outside this library, or '' if there is none. */
export function callerFile(): string {
  return outsideFrames(CALLER_DEPTH)[0]?.getFileName() ?? '';
}

/** The file of each frame, ours too, innermost first. */
function filesOnStack(): (string | null | undefined)[] {
  return framesOf(CALLER_DEPTH).map((frame) => frame.getFileName());
}

/** The parts of Node that only pass a call on, as when `nextTick` is given `fs.readFileSync` itself. */
const NODE_DISPATCHER = /^node:(async_hooks|events|vm|internal\/(event_target|process\/task_queues|timers))$/;

/** Whether the call is Node's own doing, such as `require` reading a file, or `console.log` in a worker. */
export function isCalledByNode(): boolean {
  const files = filesOnStack();
  const file = files.find((each) => !isOursOrNative(each));
  return file ? file.startsWith('node:') && !NODE_DISPATCHER.test(file) : files.length === 0;
}

/** The parts of Node that have shared memory of their own. Any other part only calls `Atomics` as somebody's callback. */
const NODE_WITH_MEMORY = /^node:internal\/(main\/worker_thread$|modules\/|test_runner\/mock\/|worker(\/messaging)?$)/;

/** Whether Node is using shared memory of its own, as a worker's `process.cwd()` and the module loader do. */
export function isAccessByNode(): boolean {
  const files = filesOnStack();
  const file = files.find((each) => !isOursOrNative(each) || each?.endsWith(SYNC_CODE));
  return file ? NODE_WITH_MEMORY.test(file) : files.length === 0;
}
