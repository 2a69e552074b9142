import { MessageChannel, threadId, Worker } from 'node:worker_threads';
import { type Endpoint, type Remote, wrap } from 'comlink';
import { fromErrorData, toErrorData } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { invalidModule } from '../../threads/index.js';
import { allocateExecution, Execution } from '../execution/execution.js';
import type { ExploreOptions, Settings } from '../options.js';
import { executionSettingsOf } from '../options.js';
import type { Outcome } from '../outcome.js';
import type { Evidence } from '../report/evidence.js';
import type { Source } from '../scenario/scenario.js';
import { outcomeOf } from './outcome-of.js';
import { StallDetector } from './stall-detector.js';
import type { Outline, Reply, WorkerService } from './worker-service.js';

const ENTRY = packageFile('dist/workers/explorer.js');
/** Starting a worker and importing a module may take this long on a busy machine, whatever `stallTimeoutMs` is. */
const LEAST_LOAD_TIMEOUT_MS = 30_000;
const FLUSH_TIMEOUT_MS = 2_000;

/** Gives each search of this thread a channel of its own. */
let searchesBegun = 0;

/** The workers that explore one module: the executor, and one for each thread. They serve any number of searches. */
export class WorkerGroup {
  readonly #source: Source;
  readonly #workers: Worker[] = [];
  readonly #services: Remote<WorkerService>[] = [];
  readonly #stalls: StallDetector;
  #outline: Outline | undefined;
  /** How often the turn changed hands in the last search. */
  handOvers = 0;

  constructor(source: Source, supervision: Pick<ExploreOptions, 'signal' | 'onProgress'> = {}) {
    this.#source = source;
    this.#stalls = new StallDetector(supervision);
  }

  async search(settings: Settings): Promise<Outcome> {
    return outcomeOf(await this.run(settings), settings);
  }

  /** Searches, and gives all that is known about the last schedule. */
  async run(settings: Settings): Promise<Evidence> {
    const { stallTimeoutMs } = settings;
    const stalls = this.#stalls;
    const loadTimeoutMs = Math.max(stallTimeoutMs, LEAST_LOAD_TIMEOUT_MS);
    this.#outline ??= await stalls.limit(this.#startWorkers(), loadTimeoutMs, 'importing the module');
    const { names, mustReach } = this.#outline;
    const [executor, ...threads] = this.#services as [Remote<WorkerService>, ...Remote<WorkerService>[]];
    const handle = allocateExecution(names, executionSettingsOf(settings, mustReach));
    const execution = new Execution(handle);
    const packed = await stalls.limit(unwrap(executor.setUp(handle, settings.data)), stallTimeoutMs, 'setup');
    const channelName = `chestlock ${threadId} ${++searchesBegun} ${import.meta.url}`;
    const joining = Promise.all(this.#services.map((service) => service.join(handle, packed, channelName)));
    await stalls.limit(joining, loadTimeoutMs, 'starting the threads');

    const playing = Promise.all(threads.map((service, thread) => unwrap(service.play(thread))));
    const searching = Promise.all([unwrap(executor.search(settings)), playing]);
    const [searched, notes] = await stalls.follow(searching, stallTimeoutMs, execution);
    this.handOvers = execution.handOver.wakeUps;
    if (!searched) throw fromErrorData(notes.find(({ refusal }) => refusal)?.refusal ?? toErrorData(undefined));
    return { result: searched.result, execution, packed, notes: [...notes, searched.notes] };
  }

  /** Ends the workers. None of them keeps the process alive afterwards. */
  async close(): Promise<void> {
    if (!this.#stalls.hasTripped) {
      const flushing = Promise.all(this.#services.map((service) => service.flush()));
      await this.#stalls.limit(flushing, FLUSH_TIMEOUT_MS, 'printing').catch(() => {});
    }
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  /** Only the executor can tell how many threads there are, so it comes first. */
  async #startWorkers(): Promise<Outline> {
    const outline = await unwrap(this.#startWorker().load(this.#source));
    await Promise.all(outline.names.map(() => unwrap(this.#startWorker().load(this.#source))));
    return outline;
  }

  #startWorker(): Remote<WorkerService> {
    this.#stalls.throwIfTripped();
    const { port1, port2 } = new MessageChannel();
    // A worker inherits `--input-type`, under which Node refuses to start one from a file.
    const worker = new Worker(`import(${JSON.stringify(ENTRY.href)})`, {
      eval: true,
      workerData: { port: port2 },
      transferList: [port2],
    });
    const { role, href } = this.#source;
    worker.on('error', (error) => {
      const { name, message } = toErrorData(error);
      this.#stalls.trip(invalidModule(role, href, `its thread crashed with ${name}: ${message.split('\n')[0]}`, error));
    });
    worker.on('exit', (code) => {
      port1.close();
      this.#stalls.trip(invalidModule(role, href, `it ended its thread with exit code ${code}`));
    });
    const service = wrap<WorkerService>(port1 as unknown as Endpoint);
    this.#workers.push(worker);
    this.#services.push(service);
    return service;
  }
}

async function unwrap<T>(pending: Promise<Reply<T>>): Promise<T> {
  const reply = await pending;
  if ('error' in reply) throw fromErrorData(reply.error);
  return reply.value;
}
