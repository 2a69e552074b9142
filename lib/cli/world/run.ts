import { buildWorld, connect, loadRules, NoLocks, snapshot, writeWorld } from '../../game/internal.js';
import { renderWorld } from '../../report/internal.js';
import { plainLine } from '../../text/index.js';
import { moduleUrl } from '../../threads/index.js';
import { chooseWorld } from '../choose-world.js';
import { outputWidth, printJson, printLines } from '../output.js';
import type { WorldFlags } from '../world-flags.js';

export interface ShowWorldFlags extends WorldFlags {
  readonly seed: number;
  readonly json?: boolean;
  readonly write?: string;
}

/** Runs `chestlock world`. */
export async function showWorld(path: string | undefined, flags: ShowWorldFlags): Promise<void> {
  const definition = await chooseWorld({ ...flags, world: path }, flags.seed);
  const rules = await loadRules(flags.rules === undefined ? undefined : moduleUrl('rules', flags.rules));
  const world = snapshot(connect(buildWorld(definition, { rules, seed: flags.seed, room: {} }), new NoLocks(), rules));
  const written = flags.write === undefined ? undefined : await writeWorld(definition, flags.write);
  if (flags.json) printJson(world);
  else if (written !== undefined) printLines(written.map((file) => plainLine(`Wrote ${file}`)));
  else printLines(renderWorld(world, outputWidth()));
}
