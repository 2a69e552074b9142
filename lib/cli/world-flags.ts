// The flags that choose a world, for every command that takes one.
import { type Command, Option } from 'commander';
import { LIMITS } from '../game/internal.js';
import { wholeNumber } from './flags.js';

export interface WorldFlags {
  readonly world?: string | undefined;
  readonly places?: number;
  readonly exits?: number;
  readonly strict?: boolean;
  readonly rules?: string;
}

/** Adds all but `--world`, which some commands take as an argument. A command may have a `--places` of its own. */
export function addWorldFlags(
  command: Command,
  places: Option = new Option('--places <n>', 'generate a world of this many places').argParser(
    wholeNumber(1, LIMITS.places),
  ),
): Command {
  return command
    .addOption(places)
    .option('--exits <n>', 'deal a new map with this many exits from each place; 1 makes a ring', wholeNumber(1))
    .option('--strict', "treat a world file's warnings as errors")
    .option('--rules <file>', 'a module that adds kinds, recipes, prices and commands');
}
