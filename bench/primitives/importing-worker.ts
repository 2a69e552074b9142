// The least that a worker can do once it has imported the locks.
import { parentPort } from 'node:worker_threads';
import { Mutex } from '../../lib/sync/index.js';

parentPort?.postMessage(Mutex.name);
