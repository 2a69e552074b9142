// The flags that choose a world, for every command that takes one.
import type { Command } from 'commander';
import { InputError } from '../errors.js';
import type { WorldDefinition } from '../world/definition.js';
import { LIMITS } from '../world/limits.js';
import { wholeNumber } from './flags.js';
import { complain } from './output.js';

export interface WorldFlags {
  readonly world?: string | undefined;
  readonly places?: number;
  readonly exits?: number;
  readonly strict?: boolean;
  readonly rules?: string;
}

/** Adds all but `--world`, which some commands take as an argument. */
export function addWorldFlags(command: Command): Command {
  return command
    .option('--places <n>', 'generate a world of this many places', wholeNumber(1, LIMITS.places))
    .option('--exits <n>', 'deal a new map with this many exits from each place; 1 makes a ring', wholeNumber(1))
    .option('--strict', "treat a world file's warnings as errors")
    .option('--rules <file>', 'a module that adds kinds, recipes, prices and commands');
}

/** Reads or generates the world, and prints its warnings. */
export async function chooseWorld(
  { world, places, exits, strict }: WorldFlags,
  seed: number,
): Promise<WorldDefinition> {
  if (places !== undefined) {
    if (world !== undefined) throw new InputError('ERR_INVALID_OPTION', 'give a world or --places, not both');
    const { generateWorld } = await import('../world-files/generate-world.js');
    return generateWorld({ places, exits, seed });
  }
  const { loadWorld } = await import('../world-files/load-world.js');
  const loaded = await loadWorld(world, { seed, exits, strict });
  for (const { message } of loaded.warnings) complain('warning', message);
  return loaded;
}
