import { MessageChannel, Worker } from 'node:worker_threads';
import { type Endpoint, type Remote, wrap } from 'comlink';
import { fromErrorData, toErrorData } from '../errors.js';
import { invalidModule } from '../threads/load-module.js';
import type { ExploreOptions, Settings } from './options.js';
import type { Outcome } from './outcome.js';
import type { Source } from './scenario.js';
import { allocateStage, Stage } from './stage.js';
import { Watchdog } from './watchdog.js';
import type { Reply, WorkerService } from './worker-service.js';

const ENTRY = new URL('../../workers/explorer.js', import.meta.url);
/** Starting a worker and importing a module may take this long on a busy machine, whatever `stallTimeoutMs` is. */
const LEAST_LOAD_TIMEOUT_MS = 30_000;
const FLUSH_TIMEOUT_MS = 2_000;

/** The workers that explore one module: the conductor, and one for each thread. They serve any number of searches. */
export class Crew {
  readonly #source: Source;
  readonly #workers: Worker[] = [];
  readonly #services: Remote<WorkerService>[] = [];
  readonly #watchdog: Watchdog;
  #names: readonly string[] | undefined;
  /** How often the baton changed hands in the last search. */
  handOvers = 0;

  constructor(source: Source, supervision: Pick<ExploreOptions, 'signal' | 'onProgress'> = {}) {
    this.#source = source;
    this.#watchdog = new Watchdog(supervision);
  }

  async search(settings: Settings): Promise<Outcome> {
    const { stallTimeoutMs, seed, maxPreemptions, maxKills, maxSpins } = settings;
    this.#names ??= await this.#watchdog.limit(
      this.#hire(),
      Math.max(stallTimeoutMs, LEAST_LOAD_TIMEOUT_MS),
      'importing the module',
    );
    const names = this.#names;
    const [conductor, ...threads] = this.#services as [Remote<WorkerService>, ...Remote<WorkerService>[]];
    const packed = await this.#watchdog.limit(unwrap(conductor.setUp(settings.data)), stallTimeoutMs, 'setup');

    const handle = allocateStage(names.length, settings);
    const stage = new Stage(handle);
    const performances = threads.map((service, thread) =>
      unwrap(service.perform(handle, packed, thread, names[thread] as string)),
    );
    const searching = Promise.all([unwrap(conductor.conduct(handle, settings)), Promise.all(performances)]);
    const [result, notes] = await this.#watchdog.follow(searching, stallTimeoutMs, stage, names);
    this.handOvers = stage.baton.rings;
    if (!result) throw fromErrorData(notes.find(({ refusal }) => refusal)?.refusal ?? toErrorData(undefined));

    const { schedules, complete, failure } = result;
    if (!failure) return { status: 'passed', schedules, seed, complete, bound: { maxPreemptions, maxKills, maxSpins } };
    // Every worker loads this module with the scenario, and none of them needs the printing.
    const { describeFailure } = await import('./report/failure.js');
    const evidence = { ...failure, stage, packed, names, notes };
    return { status: 'failed', schedules, seed, failure: describeFailure(evidence) };
  }

  /** Ends the workers. Nothing of the crew keeps the process alive afterwards. */
  async dismiss(): Promise<void> {
    if (!this.#watchdog.hasTripped) {
      const flushing = Promise.all(this.#services.map((service) => service.flush()));
      await this.#watchdog.limit(flushing, FLUSH_TIMEOUT_MS, 'printing').catch(() => {});
    }
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  /** Only the conductor can tell how many threads there are, so it comes first. */
  async #hire(): Promise<string[]> {
    const names = await unwrap(this.#startWorker().load(this.#source));
    await Promise.all(names.map(() => unwrap(this.#startWorker().load(this.#source))));
    return names;
  }

  #startWorker(): Remote<WorkerService> {
    this.#watchdog.throwIfTripped();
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
      this.#watchdog.trip(
        invalidModule(role, href, `its thread crashed with ${name}: ${message.split('\n')[0]}`, error),
      );
    });
    worker.on('exit', (code) => {
      port1.close();
      this.#watchdog.trip(invalidModule(role, href, `it ended its thread with exit code ${code}`));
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
