import type { Command } from 'commander';
import { portOption } from '../flags.js';

export function addLabCommand(program: Command): void {
  program
    .command('lab')
    .description('be the scheduler of the lessons and exercises, on a local page')
    .argument('[folder]', 'where your own copies are, and new ones go', '.')
    .addOption(portOption())
    .addHelpText('after', '\nExamples:\n  chestlock lab\n  chestlock lab mine --port 8080')
    .action(async (folder: string, { port }: { port?: number }) => (await import('./run.js')).serveLab(folder, port));
}
