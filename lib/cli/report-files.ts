// The files of `--trace` and `--report`.
import { accessSync, closeSync, constants, existsSync, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { InputError } from '../errors.js';
import type { ReportSource } from '../report/index.js';
import { describeSystemError } from '../text/index.js';
import { finishBeforeExit } from './output.js';

export interface ReportFiles {
  readonly trace?: string;
  readonly report?: string;
}

function unwritable(flag: string, file: string, reason: string): InputError {
  return new InputError('ERR_CANNOT_WRITE', `--${flag} can't write "${file}": ${reason}`);
}

/** The error to throw when writing the file of a flag has failed. */
function explainUnwritable(flag: string, file: string, error: unknown): unknown {
  const reason = describeSystemError(error);
  return reason === undefined ? error : unwritable(flag, file, reason);
}

/** Gives the file's real path. It leaves everything as it was, since the run may yet fail to start. */
export function checkWritable(flag: string, file: string): string {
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
    throw explainUnwritable(flag, file, error);
  }
}

export async function writeFlagFile(flag: string, file: string, text: string): Promise<void> {
  await writeFile(file, text).catch((error) => Promise.reject(explainUnwritable(flag, file, error)));
}

/** Checks the files, so that nothing is run for one that can't be written. */
export function checkReportFiles({ trace, report }: ReportFiles): void {
  const tracePath = trace === undefined ? undefined : checkWritable('trace', trace);
  const reportPath = report === undefined ? undefined : checkWritable('report', report);
  if (tracePath !== undefined && tracePath === reportPath) {
    throw new InputError('ERR_INVALID_OPTION', `--trace and --report need a file each, but both name "${trace}"`);
  }
}

async function writeEach(source: ReportSource, { trace, report }: ReportFiles): Promise<void> {
  if (trace === undefined && report === undefined) return;
  const { renderReport, renderTrace } = await import('../report/index.js');
  const write = async (flag: string, file: string | undefined, render: typeof renderTrace): Promise<void> => {
    if (file !== undefined) await writeFlagFile(flag, file, render(source));
  };
  const outcomes = await Promise.allSettled([
    write('trace', trace, renderTrace),
    write('report', report, renderReport),
  ]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Writes the files that were asked for. Neither one that fails nor a failing stdout keeps another from being written. */
export function writeReportFiles(source: ReportSource, files: ReportFiles): Promise<void> {
  return finishBeforeExit(writeEach(source, files));
}
