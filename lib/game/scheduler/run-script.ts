import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../errors.js';
import { ScriptCount } from '../languages/trading/script-count.js';
import { runLine, type ScriptListener, type SkippedLine } from '../languages/trading/script-line.js';
import { type Passage, wholeScript } from '../languages/trading/script-text.js';
import type { ScriptWorld } from '../players/script-thread.js';
import { type Audit, audit } from '../world/audit.js';
import { buildWorld } from '../world/build.js';
import type { Room } from '../world/capacity.js';
import { connect, type Engine } from '../world/engine.js';
import { registryLock } from '../world/memory/layout.js';
import { createLocks, openLocks } from '../world/memory/locks.js';
import { type ThreadPool, withPool } from './pool/pool.js';
import { checkScriptKeys, type ScriptOptions, type ScriptSettings, scriptSettings } from './trade-options.js';
import { ConcurrentScript } from './trade-threads.js';

/** What a script came to. */
export interface ScriptResult {
  /** What it printed, in the order of the script. In a concurrent one, each starts with `NAME: `. */
  readonly lines: readonly string[];
  /** The lines that changed nothing, in order. */
  readonly skipped: readonly SkippedLine[];
  /** Only for a concurrent script: the recount at its end. */
  readonly audit?: Audit;
}

/** A script as it arrives. */
export interface ScriptSource {
  /** Names it in errors. */
  readonly file: string;
  readonly passages: AsyncIterable<Passage> | Iterable<Passage>;
}

/** The seed that deals a world's items that have no place, as `World.create` does by default. */
export const SCRIPT_SEED = 1;
/** A long script lets the event loop run after this many lines, which take a few milliseconds. */
const LINES_AT_A_STRETCH = 8192;

interface OpenWorld extends ScriptWorld {
  readonly engine: Engine;
  dispose(): void;
}

function take(pool: ThreadPool, bytes: number): SharedArrayBuffer {
  try {
    return pool.memory.take(bytes);
  } catch (cause) {
    const size = `${Math.ceil(bytes / 2 ** 20)} MiB`;
    throw new InputError('ERR_LIMIT', `this process can't reserve the ${size} that the script's world may need`, {
      cause,
    });
  }
}

function openWorld({ world, rules, rulesHref, lock }: ScriptSettings, room: Room, pool: ThreadPool): OpenWorld {
  const memory = buildWorld(world, { rules, room, seed: SCRIPT_SEED, allocate: (bytes) => take(pool, bytes) });
  const locks = createLocks(lock, registryLock(memory.layout) + 1, undefined);
  const dispose = (): void => {
    locks.dispose();
    pool.memory.give(memory.buffer);
  };
  const engine = connect(memory, openLocks(locks.handle), rules);
  return { memory, locks: locks.handle, rules: rulesHref, engine, dispose };
}

/** Each passage is counted before any of its lines is run, and nothing is read past `end`. */
async function* counted({ passages }: ScriptSource, count: ScriptCount): AsyncGenerator<Passage> {
  for await (const passage of passages) {
    const lines = count.add(passage.lines);
    if (passage.fault !== undefined && !count.hasEnded) throw passage.fault;
    yield { lines, isLast: passage.isLast || count.hasEnded };
    if (count.hasEnded) return;
  }
}

/** Runs a script while it arrives, or once it has if it is concurrent. Only then does it give an audit. */
export function performScript(
  source: ScriptSource,
  options: ScriptOptions,
  listener: ScriptListener,
): Promise<Audit | undefined> {
  checkScriptKeys(options);
  return withPool(options.pool, async (pool) => {
    const settings = await scriptSettings(options, pool.capacity);
    const count = new ScriptCount(source.file, settings.rules, settings.world);
    const perform = settings.concurrent ? performConcurrently : performInOrder;
    return perform(counted(source, count), { settings, count, pool, listener });
  });
}

interface Performance {
  readonly settings: ScriptSettings;
  readonly count: ScriptCount;
  readonly pool: ThreadPool;
  readonly listener: ScriptListener;
}

async function performInOrder(
  passages: AsyncIterable<Passage>,
  { settings, count, pool, listener }: Performance,
): Promise<undefined> {
  let world: OpenWorld | undefined;
  let line = 0;
  try {
    for await (const { lines, isLast } of passages) {
      // The largest world costs address space, but memory only for the pages that it comes to use.
      world ??= openWorld(settings, isLast ? count.room : count.largestRoom, pool);
      for (let index = 0; index < lines.length; index++) {
        runLine(world.engine, lines[index] as string, ++line, listener);
        if (line % LINES_AT_A_STRETCH !== 0) continue;
        listener.progress?.(line);
        await setImmediate();
      }
    }
  } finally {
    world?.dispose();
  }
}

async function performConcurrently(
  passages: AsyncIterable<Passage>,
  { settings, count, pool, listener }: Performance,
): Promise<Audit> {
  const texts: string[] = [];
  for await (const { lines } of passages) for (const text of lines) texts.push(text);
  const { engine, dispose, ...world } = openWorld(settings, count.room, pool);
  try {
    await new ConcurrentScript(engine, world, texts).run(pool, settings.threads, listener);
    return audit(engine);
  } finally {
    dispose();
  }
}

/**
 * Runs a trading script, given as text or as the bytes of a file. Bad options, and a script past a limit, throw
 * `InputError` before any line is run. An illegal line is in `skipped`; so is one whose rule threw, with its `error`.
 *
 * @example
 * const script = ['create location town Port', 'create traveller Ada Port', 'Ada money', 'Ada dance'];
 * const { lines, skipped } = await runScript(script.join('\n'));
 * console.log(lines, skipped[0].reason); // [ '100' ] unknown command "dance"
 */
export async function runScript(script: string | Uint8Array, options: ScriptOptions = {}): Promise<ScriptResult> {
  const lines: string[] = [];
  const skipped: SkippedLine[] = [];
  const listener: ScriptListener = {
    print(printed) {
      for (const text of printed) lines.push(text);
    },
    skip: (line) => void skipped.push(line),
  };
  const file = 'script';
  const recount = await performScript({ file, passages: [wholeScript(file, script)] }, options, listener);
  return { lines, skipped, ...(recount !== undefined && { audit: recount }) };
}
