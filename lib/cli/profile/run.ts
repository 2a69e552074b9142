import { constants } from 'node:os';
import { InputError } from '../../errors.js';
import { profileTable } from '../../report/internal.js';
import type { Profile, ProfileOptions } from '../../sync/index.js';
import { counted, describeSystemError } from '../../text/index.js';
import { complain, outputWidth, printJson, printLines } from '../output.js';
import { checkReportFiles, type ReportFiles, writeReportFiles } from '../report-files.js';
import { type ProgramRun, runProgram } from './program.js';

export interface ProfileCommandFlags extends ReportFiles, ProfileOptions {
  readonly json?: boolean;
}

/** The codes that a shell gives. */
const EXIT = { cannotRun: 126, notFound: 127, signalled: 128 } as const;

const OMITTED_GAME = 'a game that is profiled itself, or is on the virtual clock, is left out: see its own --profile';

const waitOf = ({ locks }: Profile): number => locks.reduce((sum, { waitMs }) => sum + waitMs, 0);

/** Why there is nothing to show. */
function explainNothing(name: string, { profiles }: ProgramRun): string {
  const saved = [...profiles.values()];
  if (saved.length === 0) return `"${name}" ran no Node program, so there is nothing to profile`;
  if (saved.includes(null)) return 'the program called startProfile() itself, which replaced this profile';
  if (saved.includes(undefined)) return 'the program ended before it could save its profile';
  return 'the program took no chestlock lock, so there is nothing to profile';
}

/** Locks belong to one process, so of several that took any, this gives the one that waited most. */
function chooseProfile({ profiles }: ProgramRun): Profile | undefined {
  const [worst, ...others] = [...profiles]
    .flatMap(([pid, saved]) => (saved?.profile.locks.length ? [{ pid, profile: saved.profile }] : []))
    .sort((a, b) => waitOf(b.profile) - waitOf(a.profile));
  if (worst === undefined) return undefined;
  if (others.length > 0) {
    complain('warning', `${others.length + 1} processes took locks. This is process ${worst.pid}, which waited most`);
  }
  const lost = [...profiles.values()].filter((saved) => !saved).length;
  if (lost > 0)
    complain('warning', `this leaves out ${counted(lost, 'other process', 'other processes')} with no saved profile`);
  return worst.profile;
}

async function show(name: string, run: ProgramRun, flags: ProfileCommandFlags): Promise<void> {
  const chosen = chooseProfile(run);
  const saved = [...run.profiles.values()];
  if (saved.some((each) => each?.omitsGame)) complain('warning', OMITTED_GAME);
  else if (chosen === undefined) complain('warning', explainNothing(name, run));
  // A profile without locks is still one, for a script or a file that was asked for.
  const shown = chosen ?? (saved.every(Boolean) ? saved[0]?.profile : undefined);
  if (!shown) return;
  if (flags.json) printJson(shown);
  else if (chosen !== undefined) printLines(['', ...profileTable(chosen, outputWidth())]);
  await writeReportFiles(shown, flags);
}

/** Runs `chestlock profile`. */
export async function profile(command: readonly string[], flags: ProfileCommandFlags): Promise<void> {
  const [name = ''] = command;
  if (name === '') throw new InputError('ERR_INVALID_OPTION', 'the command to profile is empty');
  checkReportFiles(flags);
  const { eventsPerThread, keepEvents } = flags;
  let run: ProgramRun;
  try {
    run = await runProgram(command, { eventsPerThread, keepEvents }, flags.json ? 2 : 1);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall?.startsWith('spawn')) throw error;
    complain('error', `can't run "${name}": ${code === 'ENOENT' ? 'no such command' : describeSystemError(error)}`);
    process.exitCode = code === 'ENOENT' ? EXIT.notFound : EXIT.cannotRun;
    return;
  }
  const { code, signal, wasInterrupted } = run;
  process.exitCode = signal === null ? (code ?? 0) : EXIT.signalled + constants.signals[signal];
  if (process.exitCode !== 0 && !wasInterrupted) {
    complain('warning', `"${name}" ${signal === null ? `exited with code ${code}` : `was killed by ${signal}`}`);
  }
  await show(name, run, flags);
}
