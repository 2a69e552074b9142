import type { Command } from 'commander';
import { wholeNumber } from '../flags.js';
import { addWorldFlags } from '../world-flags.js';
import type { ShowWorldFlags } from './run.js';

export function addWorldCommand(program: Command): void {
  const command = program
    .command('world')
    .description('list and check a world')
    .argument('[path]', 'a folder, a rooms file or a JSON file (default: the bundled world)');
  addWorldFlags(command)
    .option('--seed <n>', 'deals whatever the files leave open', wholeNumber(0), 1)
    .option('--json', 'print the world as JSON')
    .option('--write <dir>', 'save it as the native files')
    .addHelpText(
      'after',
      '\nExamples:\n  chestlock world --places 20 --write my-world\n  chestlock world my-world --strict',
    )
    .action(async (path: string | undefined, flags: ShowWorldFlags) =>
      (await import('./run.js')).showWorld(path, flags),
    );
}
