import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../errors.js';
import { DEFAULTS, type ExploreOptions, SEARCH_NAMES } from '../explore/options.js';
import type { Outcome } from '../explore/outcome.js';
import { counted } from '../text/counts.js';
import { plainLine } from '../text/plain-text.js';
import { wholeNumber } from './flags.js';
import { untilInterrupted } from './interrupt.js';
import { complain, EXIT, printJson, printLines } from './output.js';

interface Flags extends Omit<ExploreOptions, 'signal' | 'onProgress'> {
  readonly lock?: string;
  readonly json?: boolean;
}

async function exploreFile(file: string | undefined, { lock, json, ...options }: Flags): Promise<void> {
  if ((file === undefined) === (lock === undefined)) {
    throw new InputError('ERR_INVALID_OPTION', 'give either a scenario file or --lock FILE');
  }
  const { explore, exploreLock } = await import('../explore/index.js');
  const outcome = await withProgress((supervision) =>
    (file === undefined ? exploreLock : explore)(file ?? (lock as string), { ...options, ...supervision }),
  );
  if (!outcome) return;
  if (outcome.status === 'failed') process.exitCode = EXIT.fault;
  if (json) return printJson({ format: 1, ...outcome });

  const { formatFailure, formatPass } = await import('../explore/report/summary.js');
  if (outcome.status === 'passed') return printLines([formatPass(outcome)]);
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
  const progress = (await import('./progress.js')).startProgress('schedules');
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

function quoteForShell(word: string): string {
  return /^[\w./\\:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function limit(min: number): (text: string) => number {
  return (text) => (/^inf(inity)?$/i.test(text) ? Number.POSITIVE_INFINITY : wholeNumber(min)(text));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON.');
  }
}

/** They name files of the package, so that they run as printed from any folder. */
function examples(): string {
  const example = (file: string): string =>
    quoteForShell(relative('.', fileURLToPath(new URL(`../../../examples/${file}`, import.meta.url))));
  return [
    '\nExamples:',
    `  chestlock explore ${example('scenarios/lost-update.js')}`,
    `  chestlock explore --lock ${example('locks/three-state.js')} --search exhaustive --max-preemptions 1`,
  ].join('\n');
}

export function addExploreCommand(program: Command): void {
  program
    .command('explore')
    .description("search a scenario's schedules for a bug, or replay one")
    .argument('[file]', 'a .js or .ts module whose default export is a scenario')
    .option('--lock <file>', 'check a defineLock module for exclusion and lost wake-ups instead')
    .addOption(new Option('--search <name>', 'how to pick schedules').choices(SEARCH_NAMES).default(DEFAULTS.search))
    .option('--seed <n>', 'one seed gives one search', wholeNumber(0), DEFAULTS.seed)
    .option('--max-schedules <n>', 'how many to try, or inf', limit(1), DEFAULTS.maxSchedules)
    .option('--max-preemptions <n>', 'the bound of the exhaustive search, or inf', limit(0), DEFAULTS.maxPreemptions)
    .option('--max-kills <n>', 'how many threads a schedule may kill', wholeNumber(0), DEFAULTS.maxKills)
    .option('--max-steps <n>', 'a longer schedule fails', wholeNumber(1), DEFAULTS.maxSteps)
    .option('--max-spins <n>', 'a longer loop without effect is waiting', wholeNumber(1), DEFAULTS.maxSpins)
    .option('--stall-timeout-ms <n>', 'real time between scheduling points, or inf', limit(1), DEFAULTS.stallTimeoutMs)
    .option('--data <json>', "passed to the scenario's setup", parseJson)
    .option('--replay <string>', 'run only the schedule of an earlier failure')
    .option('--json', 'print the outcome as JSON')
    .addHelpText('after', examples)
    .action(exploreFile);
}
