// The main thread's part in a concurrent script.
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { type ErrorData, fromErrorData, toErrorData } from '../../errors.js';
import { invalidModule } from '../../threads/index.js';
import { runLine, type ScriptListener } from '../languages/trading/script-line.js';
import { isCreation, wordsOf } from '../languages/trading/trading.js';
import {
  type LineReport,
  reportingTo,
  type ScriptWorld,
  type Share,
  type TraderTask,
} from '../players/script-thread.js';
import type { Engine } from '../world/engine.js';
import { NONE } from '../world/memory/layout.js';
import type { ThreadPool } from './pool/pool.js';
import type { PooledThread } from './pool/pooled-thread.js';

function sharedWord(value: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)).fill(value);
}

function firstWordOf(text: string): string {
  return wordsOf(text)[0] ?? '';
}

/** One run of a script with its people in parallel. */
export class ConcurrentScript {
  readonly #engine: Engine;
  readonly #world: ScriptWorld;
  readonly #texts: readonly string[];
  readonly #reports: LineReport[] = [];
  readonly #deadThreads: number[] = [];

  constructor(engine: Engine, world: ScriptWorld, texts: readonly string[]) {
    this.#engine = engine;
    this.#world = world;
    this.#texts = texts;
  }

  /**
   * Runs it on at most `maxThreads` threads, then tells `listener`, in the script's order. No command is left half
   * done.
   */
  async run(pool: ThreadPool, maxThreads: number, listener: ScriptListener): Promise<void> {
    const shares = this.#createAndDeal(maxThreads);
    const threads = await pool.reserve(shares.length);
    const awaited = sharedWord(shares.length);
    const ends = await Promise.allSettled(
      threads.map((thread, at) => this.#finish(shares[at] as Share, thread, awaited)),
    );
    pool.release(threads);
    // A thread that had begun to undo a dead one's command may have died itself.
    for (const thread of this.#deadThreads) this.#engine.store.reclaim(thread);
    for (const end of ends) if (end.status === 'rejected') throw end.reason;

    for (const report of this.#reports.sort((a, b) => a.line - b.line)) {
      if ('printed' in report) {
        const name = firstWordOf(this.#texts[report.line - 1] as string);
        listener.print(
          report.printed.map((text) => `${name}: ${text}`),
          report.line,
        );
      } else listener.skip(report);
    }
  }

  /** Runs the `create` lines, then deals the people round the threads, each with all their lines. */
  #createAndDeal(threads: number): Share[] {
    const engine = this.#engine;
    const here = reportingTo((report) => this.#reports.push(report));
    const names = this.#texts.map((text, index) => {
      const words = wordsOf(text);
      if (!isCreation(words)) return words[0];
      runLine(engine, text, index + 1, here);
      return undefined;
    });
    const shares: Share[] = [];
    const shareOf = new Map<string, Share>();
    names.forEach((name, index) => {
      if (name === undefined) return;
      const text = this.#texts[index] as string;
      if (!shareOf.has(name) && engine.directory.person(name) !== NONE) {
        if (shares.length < threads) shares.push({ texts: [], numbers: [] });
        shareOf.set(name, shares[shareOf.size % threads] as Share);
      }
      const share = shareOf.get(name);
      // A line that names no person is refused here, without a thread.
      if (share === undefined) runLine(engine, text, index + 1, here);
      share?.texts.push(text);
      share?.numbers.push(index + 1);
    });
    return shares;
  }

  /** Gives a share one thread after another until it is done. A death costs only the line that was running. */
  async #finish({ texts, numbers }: Share, thread: PooledThread, awaited: Int32Array): Promise<void> {
    while (texts.length > 0) {
      const { port1, port2 } = new MessageChannel();
      const task: TraderTask = { world: this.#world, texts, numbers, port: port2, awaited, begun: sharedWord(0) };
      const end = await thread.run<ErrorData | undefined>('trader', task, [port2]).ended;
      // If it never loaded, the others are still waiting for it.
      Atomics.store(awaited, 0, 0);
      Atomics.notify(awaited, 0);
      for (let mail = receiveMessageOnPort(port1); mail !== undefined; mail = receiveMessageOnPort(port1)) {
        this.#reports.push(mail.message);
      }
      port1.close();
      if (!end.died) {
        if (end.value !== undefined) throw fromErrorData(end.value);
        return;
      }

      this.#deadThreads.push(end.thread);
      this.#engine.store.reclaim(end.thread);
      const begun = Atomics.load(task.begun, 0);
      const { rules } = this.#world;
      if (begun === 0 && rules === undefined) throw end.error;
      if (begun === 0) throw invalidModule('rules', rules as string, `while it was loading, ${end.error.message}`);
      // The stack would be this function's own, which says nothing about the line.
      const { stack: _, ...error } = toErrorData(end.error);
      const line = numbers.splice(0, begun).at(-1) as number;
      this.#reports.push({ line, text: texts.splice(0, begun).at(-1) as string, reason: error.message, error });
    }
  }
}
