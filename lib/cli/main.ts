#!/usr/bin/env node
// The `chestlock` command. Each subcommand loads its heavy parts only when it runs.
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { ChestlockError, InputError } from '../errors.js';
import { addAdventureCommand } from './adventure.js';
import { addBenchCommand } from './bench.js';
import { divertLogs } from './divert-logs.js';
import { addExploreCommand } from './explore.js';
import { FITTED_HELP } from './help.js';
import { addLessonCommand } from './lesson.js';
import { complain, EXIT } from './output.js';
import { addPlayCommand } from './play.js';
import { addSweepCommand } from './sweep.js';
import { addTradeCommand } from './trade.js';
import { addWorldCommand } from './world.js';

const { version, description } = createRequire(import.meta.url)('../../../package.json');

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
}

const program = new Command('chestlock')
  .description(description)
  .version(version)
  .exitOverride()
  .configureHelp(FITTED_HELP)
  .configureOutput({ outputError: (text) => complain('error', text.replace(/^error: /, '')) })
  .hook('preAction', (_, command) => {
    if (command.opts().json) divertLogs();
  });
addPlayCommand(program);
addAdventureCommand(program);
addTradeCommand(program);
addWorldCommand(program);
addBenchCommand(program);
addExploreCommand(program);
addLessonCommand(program);
addSweepCommand(program);

try {
  if (process.argv.length > 2) await program.parseAsync();
  else program.outputHelp();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else if (error instanceof ChestlockError) {
    complain('error', error.message);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.fault;
  } else {
    throw error;
  }
}
