import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULTS, SEARCH_NAMES } from '../../explore/internal.js';
import { packageFile } from '../../package-files.js';
import { BUNDLED_LOCKS } from '../../threads/index.js';
import { adding, portOption, wholeNumber } from '../flags.js';
import { quoteForShell } from '../quote.js';
import type { ExploreFlags } from './run.js';

function limit(min: number): (text: string) => number {
  return (text) => (/^inf(inity)?$/i.test(text) ? Number.POSITIVE_INFINITY : wholeNumber(min)(text));
}

function commaList(text: string): string[] {
  return text === '' ? [] : text.split(',').map((entry) => entry.trim());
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
    quoteForShell(relative('.', fileURLToPath(packageFile(`examples/${file}`))));
  return [
    '\nExamples:',
    `  chestlock explore ${example('scenarios/lost-update.js')}`,
    `  chestlock explore --lock three-state --search exhaustive --max-preemptions 1`,
  ].join('\n');
}

export function addExploreCommand(program: Command): void {
  program
    .command('explore')
    .description("search a scenario's schedules for a bug, or replay one")
    .argument('[file]', 'a .js or .ts module whose default export is a scenario')
    .option('--lock <file>', `check a defineLock module instead, or one of ${BUNDLED_LOCKS.join(', ')}`)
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
    .option('--steps <list>', 'run one schedule: the thread of each step, as in ada,bo,ada', adding(commaList))
    .option('--allow-races', 'switch threads at a data race, and do not report it')
    .addOption(new Option('--step', 'be the scheduler, on a local page').conflicts(['replay', 'json']))
    .addOption(portOption())
    .option('--json', 'print the outcome as JSON')
    .addHelpText('after', examples)
    .action(async (file: string | undefined, flags: ExploreFlags) =>
      (await import('./run.js')).exploreFile(file, flags),
    );
}
