// What each of the explorer's workers offers the main thread. Errors travel as data, which keeps their class and code.
import { type ErrorData, toErrorData } from '../errors.js';
import { invalidModule } from '../threads/load-module.js';
import { Conductor, ThreadRefused } from './conductor.js';
import { loadSource } from './lock-scenario.js';
import type { Settings } from './options.js';
import { runSearch, type SearchResult } from './run-search.js';
import { assumeIdentity, CONDUCTOR_ID, createThreadTable, FIRST_THREAD_ID } from './sandbox.js';
import type { Scenario, Source } from './scenario.js';
import { ScenarioThread } from './scenario-thread.js';
import { SoloHost } from './solo-host.js';
import { Stage, type StageHandle } from './stage.js';
import { type PackedState, packState } from './state.js';
import type { ThreadNotes } from './thread-notes.js';
import { notDeterministic } from './unfit.js';

export type Reply<T> = { readonly value: T } | { readonly error: ErrorData };

export class WorkerService {
  #source!: Source;
  #scenario!: Scenario;
  #packed!: PackedState;

  /** Imports the module, and gives the names of its threads. */
  load(source: Source): Promise<Reply<string[]>> {
    return reply(async () => {
      this.#source = source;
      this.#scenario = await loadSource(source);
      return Object.keys(this.#scenario.threads);
    });
  }

  /** In the conductor: runs `setup`. */
  setUp(data: unknown): Promise<Reply<PackedState>> {
    return reply(() => {
      const scenario = this.#scenario;
      const threadTable = createThreadTable(Object.keys(scenario.threads).length);
      assumeIdentity(CONDUCTOR_ID, threadTable);
      const end = new SoloHost('setup').run(() => scenario.setup(data));
      if ('thrown' in end) {
        const { name, message } = toErrorData(end.thrown);
        const { role, href } = this.#source;
        throw invalidModule(
          role,
          href,
          `${role === 'lock' ? 'init' : 'setup'} threw ${name}: ${message.split('\n')[0]}`,
        );
      }
      this.#packed = packState(end.returned, threadTable);
      return this.#packed;
    });
  }

  /** In the conductor: searches, then sets the threads free. It gives nothing if a thread has refused the scenario. */
  conduct(handle: StageHandle, settings: Settings): Promise<Reply<SearchResult | undefined>> {
    return reply(() => {
      const stage = new Stage(handle);
      try {
        return runSearch(new Conductor(stage, this.#scenario, this.#packed), settings);
      } catch (thrown) {
        if (thrown instanceof ThreadRefused) return undefined;
        throw thrown;
      } finally {
        stage.baton.stop();
      }
    });
  }

  /** In every other worker: plays one thread until the search is over. */
  perform(handle: StageHandle, packed: PackedState, thread: number, name: string): Promise<Reply<ThreadNotes>> {
    return reply(() => {
      const { threads } = this.#scenario;
      if (!Object.hasOwn(threads, name)) throw notDeterministic('its module has other threads each time it is loaded');
      assumeIdentity(FIRST_THREAD_ID + thread, packed.buffers[0] as SharedArrayBuffer);
      return new ScenarioThread(new Stage(handle), packed, thread, name, (state) => threads[name]?.(state)).serve();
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
