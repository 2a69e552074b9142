// Node loads this before the program, in every process that `chestlock profile` starts and in their threads.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread, Worker } from 'node:worker_threads';
import { startReplaceableProfile } from '../../sync/internal.js';
import { ASSIGNMENT, type Assignment, type Saving, STARTED, saveProfile } from './exchange.js';

function start(assignment: Assignment): void {
  if (!existsSync(assignment.folder)) return;
  const progress = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const saving: Saving = { ...assignment, ticket: startReplaceableProfile(assignment.options), progress };
  writeFileSync(join(assignment.folder, process.pid + STARTED), '');
  process.on('exit', () => saveProfile(saving));
  // A signal handler would change how the program ends, and would not run while the main thread is stuck.
  const options = { workerData: saving, env: {}, execArgv: [], stdout: true, stderr: true };
  new Worker(new URL('./stop-watcher.js', import.meta.url), options).unref();
}

const assignment = process.env[ASSIGNMENT];
if (isMainThread && assignment !== undefined) start(JSON.parse(assignment));
