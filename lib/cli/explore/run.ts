import { InputError } from '../../errors.js';
import type { ExploreOptions, Outcome } from '../../explore/index.js';
import { explore, exploreLock } from '../../explore/index.js';
import { formatFailure, formatPass } from '../../explore/internal.js';
import { exerciseNamedIn, explainRefusal, scenarioOf } from '../../lab/internal.js';
import { counted, plainLine } from '../../text/index.js';
import { checkPort } from '../flags.js';
import { untilInterrupted } from '../interrupt.js';
import { complain, EXIT, printJson, printLines } from '../output.js';
import { startProgress } from '../progress.js';
import { quoteForShell } from '../quote.js';

export interface ExploreFlags extends Omit<ExploreOptions, 'signal' | 'onProgress'> {
  readonly lock?: string;
  readonly json?: boolean;
  readonly step?: boolean;
  readonly port?: number;
}

/** Runs `chestlock explore`. */
export async function exploreFile(file: string | undefined, flags: ExploreFlags): Promise<void> {
  const { lock, json, step, port, ...options } = flags;
  if ((file === undefined) === (lock === undefined)) {
    throw new InputError('ERR_INVALID_OPTION', 'give either a scenario file or --lock FILE');
  }
  checkPort(port, step, '--step');
  const exercise = file === undefined ? undefined : exerciseNamedIn(file);
  if (step && exercise) return (await import('../lab/run.js')).stepAnswer(exercise, file as string, options, port);
  if (step) return (await import('../lab/run.js')).stepScenario(file ?? { lock: lock as string }, options, port);
  const target = exercise ? scenarioOf(exercise, file as string).href : (file ?? (lock as string));
  const outcome = await withProgress((supervision) =>
    (file === undefined ? exploreLock : explore)(target, { ...options, ...supervision }),
  ).catch((error: unknown) => {
    throw exercise && error instanceof InputError ? new InputError(error.code, explainRefusal(error)) : error;
  });
  if (!outcome) return;
  if (outcome.status === 'failed') process.exitCode = EXIT.fault;
  if (json) return printJson({ format: 1, ...outcome });

  if (outcome.status === 'passed') return printLines([formatPass(outcome)]);
  if (outcome.failure.replay === '') return printLines([formatFailure(outcome)]);
  const words = [
    ...(file === undefined ? ['--lock', lock as string] : [file]),
    ...(options.data === undefined ? [] : ['--data', JSON.stringify(options.data)]),
    ...['--replay', outcome.failure.replay],
  ];
  const command = plainLine(`chestlock explore ${words.map(quoteForShell).join(' ')}`);
  printLines([formatFailure(outcome), '', `Run this schedule again: ${command}`]);
}

/** Shows a count on a terminal meanwhile. It gives no outcome after Ctrl-C. */
async function withProgress(search: (supervision: ExploreOptions) => Promise<Outcome>): Promise<Outcome | undefined> {
  const progress = startProgress('schedules');
  let tried = 0;
  const onProgress = (schedules: number): void => {
    tried = schedules;
    progress.update(schedules);
  };
  return untilInterrupted(async (signal) => {
    try {
      return await search({ signal, onProgress }).finally(progress.stop);
    } catch (error) {
      if (!signal.aborted) throw error;
      complain('warning', `interrupted after ${counted(tried, 'schedule')}`);
      return undefined;
    }
  });
}
