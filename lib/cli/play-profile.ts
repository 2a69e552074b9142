// The flags of `play` that profile the game, and the files that they write.
import { accessSync, closeSync, constants, existsSync, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../errors.js';
import { profileTable } from '../report/profile-table.js';
import type { GameResult } from '../scheduler/result.js';
import { outputWidth } from './output.js';

export interface ProfileFlags {
  readonly profile?: boolean;
  readonly trace?: string;
  readonly report?: string;
  readonly events?: boolean;
  readonly json?: boolean;
}

function unwritable(flag: string, file: string, reason: string): InputError {
  return new InputError('ERR_CANNOT_WRITE', `--${flag} can't write "${file}": ${reason}`);
}

function explain(flag: string, file: string, error: unknown): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason === undefined ? error : unwritable(flag, file, reason);
}

/** Gives the file's real path. It leaves everything as it was, since the game may yet fail to start. */
function checkWritable(flag: string, file: string): string {
  try {
    if (existsSync(file)) {
      if (statSync(file).isDirectory()) throw unwritable(flag, file, 'it is a folder');
      accessSync(file, constants.W_OK);
      return statSync(file).isFile() ? realpathSync(file) : file;
    }
    closeSync(openSync(file, 'a'));
    const path = realpathSync(file);
    rmSync(path);
    return path;
  } catch (error) {
    throw explain(flag, file, error);
  }
}

/** Checks the flags, so that no game is played for a file that can't be written, and tells whether to profile. */
export function checkProfileFlags({ profile, trace, report, events, json }: ProfileFlags): boolean {
  if (events && !json) throw new InputError('ERR_INVALID_OPTION', '--events needs --json');
  const tracePath = trace === undefined ? undefined : checkWritable('trace', trace);
  const reportPath = report === undefined ? undefined : checkWritable('report', report);
  if (tracePath !== undefined && tracePath === reportPath) {
    throw new InputError('ERR_INVALID_OPTION', `--trace and --report need a file each, but both name "${trace}"`);
  }
  return Boolean(profile || events || tracePath || reportPath);
}

/** What follows the standings. */
export function profileLines({ profile }: GameResult): string[] {
  return profile === undefined ? [] : ['', ...profileTable(profile, outputWidth())];
}

/** The result without its events, which count as dropped. */
export function trimEvents(result: GameResult): GameResult {
  const { profile } = result;
  if (profile === undefined) return result;
  const droppedEvents = profile.droppedEvents + profile.events.length;
  return { ...result, profile: { ...profile, events: [], droppedEvents } };
}

/** Writes the files that were asked for. One that fails doesn't keep the other from being written. */
export async function writeProfileFiles(result: GameResult, { trace, report }: ProfileFlags): Promise<void> {
  if (trace === undefined && report === undefined) return;
  const { renderReport, renderTrace } = await import('../report/index.js');
  const write = async (flag: string, file: string | undefined, render: typeof renderTrace): Promise<void> => {
    if (file === undefined) return;
    await writeFile(file, render(result)).catch((error) => Promise.reject(explain(flag, file, error)));
  };
  const outcomes = await Promise.allSettled([
    write('trace', trace, renderTrace),
    write('report', report, renderReport),
  ]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
