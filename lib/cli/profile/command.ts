import { type Command, Option } from 'commander';
import { wholeNumber } from '../flags.js';
import type { ProfileCommandFlags } from './run.js';

/** As `startProfile` has it. Importing it would load the locks for every command. */
const MOST_EVENTS = 2 ** 19;

const EXAMPLES = `
Examples:
  chestlock profile -- node app.js
  chestlock profile --report locks.html --keep-events latest -- npm start`;

export function addProfileCommand(program: Command): void {
  program
    .command('profile')
    .summary('show which lines of a Node program made others wait for a lock')
    .description('Run an unchanged Node program, and profile its locks until it ends or you press Ctrl-C.')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .option('--report <file>', 'also write an HTML page')
    .option('--trace <file>', 'also write a trace for Perfetto')
    .option('--events-per-thread <n>', 'events to keep for the timeline (default: 25000)', wholeNumber(0, MOST_EVENTS))
    .addOption(
      new Option('--keep-events <which>', 'which of them to keep (default: first)').choices(['first', 'latest']),
    )
    .option('--json', "print the profile as JSON; the program's output goes to stderr")
    .addHelpText('after', EXAMPLES)
    .action(async (command: string[], flags: ProfileCommandFlags) =>
      (await import('./run.js')).profile(command, flags),
    );
}
