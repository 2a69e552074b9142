// Worker threads that each answer one question at a time.
import { type MessagePort, parentPort, type Transferable, Worker } from 'node:worker_threads';

/** What a group's thread finds in `workerData`. */
export interface GroupWorkerData<Setup> {
  readonly setup: Setup;
  readonly threadIndex: number;
}

export class WorkerGroup<Question, Answer> {
  readonly #url: URL;
  readonly #setup: unknown;
  readonly #workers: Worker[] = [];
  #fail: (error: unknown) => void = () => {};

  /** `url` is a module that calls `answerQuestions`. */
  constructor(url: URL, setup: unknown) {
    this.#url = url;
    this.#setup = setup;
  }

  /** Starts threads until there are `threads`, and waits until they are ready. `gifts[threadIndex]` is moved to that thread. */
  async grow(threads: number, gifts: readonly Transferable[] = []): Promise<void> {
    const first = this.#workers.length;
    for (let threadIndex = first; threadIndex < threads; threadIndex++) {
      const workerData = { setup: this.#setup, threadIndex, gift: gifts[threadIndex] };
      const worker = new Worker(this.#url, { workerData, transferList: gifts.slice(threadIndex, threadIndex + 1) });
      worker.on('error', (error) => this.#fail(error));
      worker.on('exit', (code) => this.#fail(new Error(`a thread exited with code ${code}`)));
      this.#workers.push(worker);
    }
    await this.#answers(this.#workers.slice(first));
  }

  /** Asks the first `threads` threads. */
  ask(threads: number, question: Question): Promise<Answer[]> {
    const asked = this.#workers.slice(0, threads);
    for (const worker of asked) worker.postMessage(question);
    return this.#answers(asked);
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }

  #answers(workers: readonly Worker[]): Promise<Answer[]> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      Promise.all(workers.map((worker) => new Promise<Answer>((heard) => worker.once('message', heard)))).then(resolve);
    });
  }
}

/** In a group's thread: says that it is ready, and answers from then on. */
export function answerQuestions<Question>(answer: (question: Question) => Promise<unknown>): void {
  const port = parentPort as MessagePort;
  port.on('message', async (question: Question) => port.postMessage(await answer(question)));
  port.postMessage('ready');
}
