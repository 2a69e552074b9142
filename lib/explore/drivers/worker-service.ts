// What each of the explorer's workers offers the main thread. Errors travel as data, which keeps their class and code.
import { type ErrorData, toErrorData } from '../../errors.js';
import { MemoryMap } from '../../runtime/internal.js';
import { invalidModule } from '../../threads/index.js';
import { Mail } from '../agents/mail.js';
import { assumeIdentity, createThreadTable, EXECUTOR_ID, FIRST_THREAD_ID } from '../agents/sandbox.js';
import { ScenarioThread } from '../agents/scenario-thread.js';
import { SoloAgent } from '../agents/solo-agent.js';
import type { ThreadNotes } from '../agents/thread-notes.js';
import { Execution, type ExecutionHandle, Seen } from '../execution/execution.js';
import type { Settings } from '../options.js';
import { loadSource } from '../scenario/lock-scenario.js';
import { notDeterministic } from '../scenario/refusals.js';
import type { Scenario, Source } from '../scenario/scenario.js';
import { type PackedState, packState } from '../scenario/state.js';
import { copierOf } from '../scenario/state-copier.js';
import { Executor, ThreadRefused } from './executor.js';
import { runSearch, type SearchResult } from './run-search.js';

export type Reply<T> = { readonly value: T } | { readonly error: ErrorData };

/** What the main thread needs to know of a scenario. */
export interface Outline {
  readonly names: readonly string[];
  readonly mustReach: readonly string[];
}

export class WorkerService {
  readonly #prepare: () => Promise<void>;
  #source!: Source;
  #hasLeftTimer = false;
  #scenario!: Scenario;
  #packed!: PackedState;
  #execution!: Execution;
  #mail: Mail | undefined;
  #memory!: MemoryMap;

  /** `prepare` runs before the scenario is imported. */
  constructor(prepare: () => Promise<void>) {
    this.#prepare = prepare;
  }

  load(source: Source): Promise<Reply<Outline>> {
    return reply(async () => {
      await this.#prepare();
      this.#source = source;
      this.#scenario = await loadSource(source);
      this.#hasLeftTimer = process.getActiveResourcesInfo().includes('Timeout');
      return { names: Object.keys(this.#scenario.threads), mustReach: this.#scenario.mustReach ?? [] };
    });
  }

  /** In the executor's worker: runs `setup`. */
  setUp(handle: ExecutionHandle, data: unknown): Promise<Reply<PackedState>> {
    return replyFromTask(() => {
      const execution = new Execution(handle);
      const threadTable = createThreadTable(FIRST_THREAD_ID + execution.threads - 1);
      assumeIdentity(EXECUTOR_ID, threadTable);
      const memory = new MemoryMap([]);
      const mail = new Mail(execution, memory);
      const end = new SoloAgent(execution, 'setup', memory, mail).run(() => this.#scenario.setup(data));
      if (end.how === 'returned') return packState(end.value, threadTable, mail.messages);
      const { name, message } = toErrorData(end.how === 'threw' ? end.thrown : 'a promise');
      const { role, href } = this.#source;
      throw invalidModule(role, href, `${role === 'lock' ? 'init' : 'setup'} threw ${name}: ${message.split('\n')[0]}`);
    });
  }

  /** In every worker, before any runs a schedule, so that none misses a message. */
  join(handle: ExecutionHandle, packed: PackedState, channelName: string): void {
    this.#mail?.close();
    this.#packed = packed;
    this.#execution = new Execution(handle);
    this.#memory = new MemoryMap(packed.buffers);
    this.#mail = new Mail(this.#execution, this.#memory, packed.messages, channelName);
  }

  /**
   * In the executor's worker: searches, then sets the threads free. It gives nothing if a thread has refused the
   * scenario.
   */
  search(settings: Settings): Promise<Reply<{ result: SearchResult; notes: ThreadNotes } | undefined>> {
    const execution = this.#execution;
    const { handOver } = execution;
    if (this.#hasLeftTimer) execution.note(Seen.moduleTimer);
    const mail = this.#mail as Mail;
    const scenario = this.#scenario;
    const agent = new SoloAgent(execution, 'check', this.#memory, mail);
    const copyState = copierOf(this.#packed);
    const run = (killed: string[]): unknown => scenario.check?.(copyState(agent), { killed });
    const resume = (thread: number): void => {
      handOver.pass(thread);
      handOver.awaitTurn(execution.executor);
      // Without a `check` nothing else would empty this worker's channel.
      if (!scenario.check) mail.discard();
    };
    return replyFromTask(() => {
      try {
        const executor = new Executor(execution, {
          buffers: this.#packed.buffers,
          resume,
          check: scenario.check && { agent, run },
        });
        const runs = runSearch(execution, settings);
        let next = runs.next();
        while (!next.done) next = runs.next(executor.run(next.value));
        return { result: next.value, notes: agent.notes };
      } catch (thrown) {
        if (thrown instanceof ThreadRefused) return undefined;
        throw thrown;
      } finally {
        handOver.stop();
      }
    });
  }

  /** In every other worker: plays one thread until the search is over. */
  play(thread: number): Promise<Reply<ThreadNotes>> {
    return replyFromTask(() => {
      const { threads } = this.#scenario;
      const packed = this.#packed;
      const name = this.#execution.names[thread] as string;
      if (!Object.hasOwn(threads, name)) throw notDeterministic('its module has other threads each time it is loaded');
      assumeIdentity(FIRST_THREAD_ID + thread, packed.buffers[0] as SharedArrayBuffer);
      const copyState = copierOf(packed);
      const body = (agent: ScenarioThread): unknown => threads[name]?.(copyState(agent));
      return new ScenarioThread(this.#execution, {
        thread,
        body,
        memory: this.#memory,
        mail: this.#mail as Mail,
      }).serve();
    });
  }

  /** Waits until what the scenario printed has reached the main thread, since ending the worker would drop it. */
  async flush(): Promise<void> {
    for (const stream of [process.stdout, process.stderr]) {
      if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
    }
  }
}

async function reply<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { value: await work() };
  } catch (thrown) {
    return { error: toErrorData(thrown) };
  }
}

const { setImmediate } = globalThis;

/** Work that runs a scenario's code drains the microtasks, so the event loop itself must call it. */
function replyFromTask<T>(work: () => T): Promise<Reply<T>> {
  return new Promise((resolve) => setImmediate(() => resolve(reply(work))));
}
