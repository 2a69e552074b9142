import { InputError } from '../errors.js';
import type { WorldDefinition } from '../game/index.js';
import { generateWorld, loadWorld } from '../game/index.js';
import { complain } from './output.js';
import type { WorldFlags } from './world-flags.js';

/** Reads or generates the world, and prints its notes and warnings. */
export async function chooseWorld(
  { world, places, exits, strict }: WorldFlags,
  seed: number,
): Promise<WorldDefinition> {
  if (places !== undefined) {
    if (world !== undefined) throw new InputError('ERR_INVALID_OPTION', 'give a world or --places, not both');
    return generateWorld({ places, exits, seed });
  }
  const loaded = await loadWorld(world, { seed, exits, strict });
  for (const { message } of loaded.notes) complain('note', message);
  for (const { message } of loaded.warnings) complain('warning', message);
  return loaded;
}
