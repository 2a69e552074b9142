#!/usr/bin/env node
// The `chestlock` command. Each subcommand loads its heavy parts only when it runs.
import { Command, CommanderError } from 'commander';
import { ChestlockError, InputError } from '../errors.js';
import { readManifest } from '../package-files.js';
import { addAdventureCommand } from './adventure/command.js';
import { addBenchCommand } from './bench/command.js';
import { divertLogs } from './divert-logs.js';
import { addExerciseCommand } from './exercise/command.js';
import { addExploreCommand } from './explore/command.js';
import { addGradeCommand } from './grade/command.js';
import { FITTED_HELP } from './help.js';
import { addLabCommand } from './lab/command.js';
import { addLessonCommand } from './lesson/command.js';
import { complain, EXIT, handleOutputErrors } from './output.js';
import { addPlayCommand } from './play/command.js';
import { addProfileCommand } from './profile/command.js';
import { warnOfOverriddenFlags } from './repeated-flags.js';
import { addSweepCommand } from './sweep/command.js';
import { addTradeCommand } from './trade/command.js';
import { addWorldCommand } from './world/command.js';

const { version, description } = readManifest();

handleOutputErrors();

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
addProfileCommand(program);
addBenchCommand(program);
addExploreCommand(program);
addLessonCommand(program);
addLabCommand(program);
addExerciseCommand(program);
addGradeCommand(program);
addSweepCommand(program);
warnOfOverriddenFlags(program);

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
