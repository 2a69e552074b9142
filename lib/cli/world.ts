import type { Command } from 'commander';
import { plainLine } from '../text/plain-text.js';
import { wholeNumber } from './flags.js';
import { outputWidth, printJson, printLines } from './output.js';
import { addWorldFlags, chooseWorld, type WorldFlags } from './world-flags.js';

interface Flags extends WorldFlags {
  readonly seed: number;
  readonly json?: boolean;
  readonly write?: string;
}

async function showWorld(path: string | undefined, flags: Flags): Promise<void> {
  const { buildWorld } = await import('../world/build.js');
  const { connect } = await import('../world/engine.js');
  const { NoLocks } = await import('../world/locks.js');
  const { snapshot } = await import('../world/snapshot.js');
  const { loadRules } = await import('../threads/user-modules.js');
  const { moduleUrl } = await import('../threads/load-module.js');

  const definition = await chooseWorld({ ...flags, world: path }, flags.seed);
  const rules = await loadRules(flags.rules === undefined ? undefined : moduleUrl('rules', flags.rules));
  const world = snapshot(connect(buildWorld(definition, { rules, seed: flags.seed, room: {} }), new NoLocks(), rules));
  let written: string[] | undefined;
  if (flags.write !== undefined) {
    const { writeWorld } = await import('../world-files/write-world.js');
    written = await writeWorld(definition, flags.write);
  }
  if (flags.json) printJson(world);
  else if (written !== undefined) printLines(written.map((file) => plainLine(`Wrote ${file}`)));
  else printLines((await import('../report/world-listing.js')).renderWorld(world, outputWidth()));
}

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
    .action(showWorld);
}
