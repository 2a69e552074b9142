// A thread in a profiled process, which saves the profile when the command is interrupted, whatever the others are doing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { isRunning, type Saving, STOP, saveProfile } from './exchange.js';

const LOOK_EVERY_MS = 50;

const saving = workerData as Saving;
const { folder, commandPid } = saving;
let isSaved = false;

const timer = setInterval(() => {
  if (!isSaved && existsSync(join(folder, STOP))) {
    isSaved = true;
    saveProfile(saving);
  }
  if (isRunning(commandPid)) return;
  clearInterval(timer);
  // A command that left its folder behind was killed. The program has a session of its own, so nothing else would end it.
  if (existsSync(folder)) process.kill(process.pid, 'SIGHUP');
}, LOOK_EVERY_MS);
