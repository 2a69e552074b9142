// A worker of the schedule explorer: the conductor, or one thread of a scenario.
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { installSandbox } from '../lib/explore/sandbox.js';
import { WorkerService } from '../lib/explore/worker-service.js';

installSandbox();
expose(new WorkerService(), (workerData as { port: MessagePort }).port as unknown as Endpoint);
