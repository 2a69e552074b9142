// Runs the program that is profiled, and collects what its Node processes save.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import type { ProfileOptions } from '../../sync/index.js';
import type { ProgramProfile } from '../../sync/internal.js';
import { ASSIGNMENT, type Assignment, isRunning, LONGEST_SAVE_MS, SAVED, STARTED, STOP } from './exchange.js';

/** These end the profile, and then reach the program. */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/**
 * Ctrl-C goes to a terminal's whole foreground group, and would kill the program before it could save. So the program
 * gets a session of its own, and the command passes signals on. Windows has no such thing.
 */
const HAS_OWN_SESSION = process.platform !== 'win32';
const LOOK_EVERY_MS = 20;

/** How a program ran. */
export interface ProgramRun {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly wasInterrupted: boolean;
  /** For each Node process: its profile, null if the program's own replaced that, or nothing if it saved none. */
  readonly profiles: ReadonlyMap<number, ProgramProfile | null | undefined>;
}

function startedIn(folder: string): number[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(STARTED))
    .map((name) => Number.parseInt(name, 10));
}

/** Has every process save its profile, and waits until they have. */
async function stopProfiles(folder: string): Promise<void> {
  writeFileSync(join(folder, STOP), '');
  const isDue = (pid: number): boolean => !existsSync(join(folder, pid + SAVED)) && isRunning(pid);
  const deadlineMs = performance.now() + LONGEST_SAVE_MS;
  while (startedIn(folder).some(isDue) && performance.now() < deadlineMs) await setTimeout(LOOK_EVERY_MS);
}

function readProfiles(folder: string): ProgramRun['profiles'] {
  const read = (file: string): ProgramProfile | undefined =>
    existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  return new Map(startedIn(folder).map((pid) => [pid, read(join(folder, pid + SAVED))]));
}

function send({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined && HAS_OWN_SESSION) process.kill(-pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Does for the program what a terminal would. Ctrl-Z's signal is ignored in a session that has no terminal. */
function jobControl(child: ChildProcess): [NodeJS.Signals, () => void][] {
  const suspend = (): void => {
    send(child, 'SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  };
  return [
    ['SIGTSTP', suspend],
    ['SIGCONT', () => send(child, 'SIGCONT')],
    ['SIGWINCH', () => send(child, 'SIGWINCH')],
  ];
}

async function supervise(child: ChildProcess, folder: string): Promise<ProgramRun> {
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopping ??= stopProfiles(folder);
    return stopping;
  };
  // `npx` delivers one Ctrl-C twice, so what arrives while the profile is being saved is passed on once.
  const pending = new Set<NodeJS.Signals>();
  const interrupt = async (signal: NodeJS.Signals): Promise<void> => {
    pending.add(signal);
    await stop().catch(() => {});
    if (pending.delete(signal)) send(child, signal);
  };
  const listeners = new Map(HAS_OWN_SESSION ? jobControl(child) : []);
  for (const signal of ENDING_SIGNALS) listeners.set(signal, () => void interrupt(signal));
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    const [code, signal] = await once(child, 'exit');
    const wasInterrupted = stopping !== undefined;
    // A process that the program left running has yet to save.
    await stop();
    return { code, signal, wasInterrupted, profiles: readProfiles(folder) };
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}

function makeFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'chestlock-profile-'));
  } catch (error) {
    throw new InputError('ERR_CANNOT_WRITE', `can't make a temporary folder: ${(error as Error).message}`);
  }
}

/** Rejects with the error of `spawn` if the program can't be started. `stdout` is the descriptor for its output. */
export async function runProgram(
  command: readonly string[],
  options: ProfileOptions,
  stdout: 1 | 2,
): Promise<ProgramRun> {
  const folder = makeFolder();
  try {
    const assignment: Assignment = { folder, commandPid: process.pid, options };
    // `--import` would also send a CommonJS program through the loader of ES modules.
    const preload = JSON.stringify(fileURLToPath(packageFile('dist/lib/cli/profile/preload.js')));
    const NODE_OPTIONS = `--require ${preload} ${process.env.NODE_OPTIONS ?? ''}`;
    const env = { ...process.env, NODE_OPTIONS, [ASSIGNMENT]: JSON.stringify(assignment) };
    const [file = '', ...words] = command;
    return await supervise(spawn(file, words, { env, stdio: [0, stdout, 2], detached: HAS_OWN_SESSION }), folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
