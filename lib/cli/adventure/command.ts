import type { Command } from 'commander';
import { LIMITS } from '../../game/internal.js';
import { wholeNumber } from '../flags.js';
import { addWorldFlags } from '../world-flags.js';
import type { AdventureFlags } from './run.js';

const EXAMPLES = `
In the game, HELP lists the commands.

Examples:
  chestlock adventure --no-list
  chestlock adventure --world my-world --robots 2
  chestlock adventure --world my-world --restore chestlock-save.json
  chestlock adventure < walkthrough.txt`;

export function addAdventureCommand(program: Command): void {
  const command = program
    .command('adventure')
    .description('play a world as a text adventure')
    .option('--world <path>', 'a folder, a rooms file or a JSON file (default: the bundled world)');
  addWorldFlags(command)
    .option('--robots <n>', 'add robots, who move once for each of your moves', wholeNumber(0, LIMITS.people - 1))
    .option('--no-list', "don't list the rooms before play")
    .option('--seed <n>', 'deals whatever the files leave open, and steers the robots', wholeNumber(0), 1)
    .option('--restore <file>', 'go on with a game that SAVE wrote, with its robots and seed')
    .addHelpText('after', EXAMPLES)
    .action(async (flags: AdventureFlags) =>
      (await import('./run.js')).adventure(flags, command.getOptionValueSource('seed') !== 'default'),
    );
}
