import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Runs a file of this folder in a worker, since instrumentation can't be undone, and gives its one message. */
export async function inWorker(file, workerData) {
  const worker = new Worker(new URL(file, import.meta.url), { workerData, execArgv: ['--no-warnings'] });
  try {
    const [message] = await once(worker, 'message', { signal: AbortSignal.timeout(50_000) });
    return message;
  } finally {
    await worker.terminate();
  }
}
