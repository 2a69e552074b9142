// The least that a worker can do.
import { parentPort } from 'node:worker_threads';

parentPort?.postMessage('started');
