import { createReadStream, fstatSync, openSync, type Stats } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { InputError, locate } from '../../errors.js';
import type { ScriptSource } from '../../game/internal.js';
import { type Passage, PassageCutter } from '../../game/internal.js';
import { describeSystemError } from '../../text/index.js';

/**
 * A pipe that is silent for this long is taken to be waiting for answers. Until then it is read like a file, so that a
 * script which is all there is counted whole before any of it runs.
 */
const QUIET_MS = 50;
const STDIN = 0;
const FILE_CHUNK_BYTES = 2 ** 20;

function unreadable(file: string, error: unknown): InputError {
  const cause = describeSystemError(error) ?? (error as Error).message;
  return new InputError('ERR_INVALID_SCRIPT', locate({ file }, `can't be read: ${cause}`), { cause: error });
}

function streamOf(fd: number, stats: Stats): Readable {
  if (stats.isDirectory()) throw new Error('it is a folder');
  if (fd === STDIN) return process.stdin;
  // A file stream can't withdraw a read, so a named pipe that stays open would keep the process alive after `end`.
  if (stats.isFIFO()) return new Socket({ fd, readable: true, writable: false });
  return createReadStream('', { fd, highWaterMark: FILE_CHUNK_BYTES });
}

async function isQuiet(next: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  // The immediate lets input that is already waiting win, however late this process was woken.
  const quiet = new Promise<boolean>((resolve) => {
    timer = setTimeout(() => setImmediate(resolve, true), QUIET_MS);
  });
  return Promise.race([quiet, next.then(() => false)]).finally(() => clearTimeout(timer));
}

async function* readPassages(file: string, path: string | undefined): AsyncGenerator<Passage> {
  const cutter = new PassageCutter(file);
  let input: Readable | undefined;
  try {
    const fd = path === undefined ? STDIN : openSync(path, 'r');
    const stats = fstatSync(fd);
    input = streamOf(fd, stats);
    const chunks: AsyncIterator<Buffer> = input[Symbol.asyncIterator]();
    let isLive = false;
    for (let hasData = false; !cutter.isOverfull; hasData = true) {
      const next = chunks.next();
      // If the script ends first, nobody waits for this, and closing the input rejects it.
      next.catch(() => {});
      isLive ||= hasData && !stats.isFile() && (await isQuiet(next));
      if (isLive) yield cutter.cut(false);
      const { done, value } = await next;
      if (done) break;
      cutter.add(value);
    }
    yield cutter.cut(true);
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    input?.destroy();
  }
}

/** The script in a file, or on stdin if there is no path or it is `-`. Nothing is opened until it is read. */
export function scriptAt(path: string | undefined): ScriptSource {
  const isStdin = path === undefined || path === '-';
  const file = isStdin ? 'stdin' : path;
  return { file, passages: readPassages(file, isStdin || path === '/dev/stdin' ? undefined : path) };
}
