/*
 * The command and the Node processes that it profiles talk through files in a temporary folder:
 *
 *   PID.started   by each process, when its profile begins
 *   stop          by the command, when it is interrupted
 *   PID.json      by each process, when it exits or finds `stop`: its profile, or null if the program's own replaced it
 */
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ProfileOptions } from '../../sync/index.js';
import { type ProfileTicket, stopReplaceableProfile } from '../../sync/internal.js';

/** The environment variable that has the `Assignment`, as JSON. */
export const ASSIGNMENT = 'CHESTLOCK_PROFILE';
export const STARTED = '.started';
export const SAVED = '.json';
export const STOP = 'stop';
/** Reading a profile of half a million events takes a few seconds. */
export const LONGEST_SAVE_MS = 20_000;

export interface Assignment {
  readonly folder: string;
  readonly commandPid: number;
  readonly options: ProfileOptions;
}

/** What the two threads that may save a process's profile share. */
export interface Saving extends Assignment {
  readonly ticket: ProfileTicket;
  /** One word, a `Progress`. */
  readonly progress: Int32Array;
}

export const enum Progress {
  recording,
  saving,
  saved,
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Stops this process's profile and writes it, or waits for the other thread to finish doing so. */
export function saveProfile({ folder, ticket, progress }: Saving): void {
  if (Atomics.compareExchange(progress, 0, Progress.recording, Progress.saving) !== Progress.recording) {
    Atomics.wait(progress, 0, Progress.saving, LONGEST_SAVE_MS);
    return;
  }
  const file = join(folder, String(process.pid));
  try {
    writeFileSync(file, JSON.stringify(stopReplaceableProfile(ticket) ?? null));
    renameSync(file, file + SAVED);
  } catch (error) {
    // A process can outlive the command, and its folder. No other failure may change how the program ends either.
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT') process.stderr.write(`warning: chestlock could not save the profile: ${message}\n`);
  } finally {
    Atomics.store(progress, 0, Progress.saved);
    Atomics.notify(progress, 0);
  }
}
