// A worker of the schedule explorer: the executor, or one thread of a scenario.
import { type MessagePort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { installInstrumentation, installSandbox, WorkerService } from '../lib/explore/internal.js';
import { refuseExitHandlers } from '../lib/runtime/internal.js';

installSandbox(refuseExitHandlers);
expose(new WorkerService(installInstrumentation), (workerData as { port: MessagePort }).port as unknown as Endpoint);
